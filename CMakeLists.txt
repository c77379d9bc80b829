cmake_minimum_required(VERSION 3.25)
project(opmigrate VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Checks, migrates and verifies PaddlePaddle operators")

option(OPMIGRATE_TESTS "Build the tests" OFF)
option(OPMIGRATE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    # GCC 12 reports false overlaps and overruns inside std::string.
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-array-bounds;-Wno-stringop-overread>"
                    $<$<BOOL:${OPMIGRATE_WERROR}>:-Werror>)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cc rules/*.cc)
list(FILTER sources EXCLUDE REGEX "/src/cli/main\\.cc$|/src/verify/runtime/")
file(GLOB_RECURSE resources CONFIGURE_DEPENDS yaml/*.yaml rules/*.md src/verify/runtime/*)
embed_resources(${PROJECT_BINARY_DIR}/resources.cc ${resources})

add_library(opmigrate_core STATIC ${sources} ${PROJECT_BINARY_DIR}/resources.cc)
target_include_directories(opmigrate_core PUBLIC src .)
target_link_libraries(opmigrate_core PUBLIC opmigrate_dependencies)
target_compile_definitions(opmigrate_core PUBLIC OPMIGRATE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(opmigrate_core PRIVATE <algorithm> <filesystem> <functional> <map>
                          <memory> <optional> <set> <string> <unordered_map> <vector>
                          <fmt/format.h>)

# The rules are many and small, so each family compiles as one unit.
set_target_properties(opmigrate_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  if(source MATCHES "/rules/([a-z]+)/[^/]+$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
  endif()
endforeach()

add_executable(opmigrate src/cli/main.cc)
target_link_libraries(opmigrate PRIVATE opmigrate_core)

if(OPMIGRATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/verify.cmake OPTIONAL)
