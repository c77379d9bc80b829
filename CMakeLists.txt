cmake_minimum_required(VERSION 3.25)
project(opmigrate VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Checks, migrates and verifies PaddlePaddle operators")

option(OPMIGRATE_TESTS "Build the tests" OFF)
option(OPMIGRATE_WERROR "Treat warnings as errors" OFF)
option(OPMIGRATE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(OPMIGRATE_FUZZ "Build the fuzzer; needs clang and OPMIGRATE_SANITIZE" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -fno-plt")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    # GCC 12 reports false overlaps and overruns inside std::string.
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-array-bounds;-Wno-stringop-overread>"
                    $<$<BOOL:${OPMIGRATE_WERROR}>:-Werror>)
if(OPMIGRATE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/units.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cc rules/*.cc)
list(FILTER sources EXCLUDE REGEX "/src/cli/main\\.cc$|/src/verify/runtime/")
file(GLOB_RECURSE resources CONFIGURE_DEPENDS yaml/*.yaml rules/*.md src/verify/runtime/*)
embed_resources(${PROJECT_BINARY_DIR}/resources.cc ${resources})

add_library(opmigrate_core STATIC ${sources} ${PROJECT_BINARY_DIR}/resources.cc)
target_include_directories(opmigrate_core PUBLIC src .)
target_link_libraries(opmigrate_core PUBLIC opmigrate_dependencies)
target_compile_definitions(opmigrate_core PUBLIC OPMIGRATE_VERSION="${PROJECT_VERSION}")
arrange_units(opmigrate_core <algorithm> <filesystem> <functional> <map> <memory> <optional> <set>
              <string> <unordered_map> <vector> <fmt/format.h>)

add_executable(opmigrate src/cli/main.cc)
target_link_libraries(opmigrate PRIVATE opmigrate_core)
set_target_properties(opmigrate PROPERTIES UNITY_BUILD OFF)
# The sanitizers bring an allocator of their own.
if(NOT OPMIGRATE_SANITIZE)
  target_link_libraries(opmigrate PRIVATE mimalloc)
  target_compile_definitions(opmigrate PRIVATE OPMIGRATE_MIMALLOC)
endif()
include(cmake/install.cmake)

if(OPMIGRATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  include(cmake/lint.cmake)
endif()
if(OPMIGRATE_FUZZ)
  include(cmake/fuzz.cmake)
endif()
