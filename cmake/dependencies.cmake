find_package(Threads REQUIRED)

# Everything is looked for before anything is refused, so that one message names all that is missing.
set(missing "")
macro(need name found)
  if(NOT ${found})
    list(APPEND missing "${name}")
  endif()
endmacro()

find_package(Boost 1.81 QUIET CONFIG)
need("Boost 1.81" Boost_FOUND)
foreach(package CLI11 cereal fmt mimalloc nlohmann_json yaml-cpp PkgConfig)
  find_package(${package} QUIET)
  need(${package} ${package}_FOUND)
endforeach()
if(PkgConfig_FOUND)
  foreach(module nettle libutf8proc)
    pkg_check_modules(${module} QUIET IMPORTED_TARGET ${module})
    need(${module} ${module}_FOUND)
  endforeach()
endif()
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp)
need(dtl DTL_INCLUDE_DIR)
find_path(XXHASH_INCLUDE_DIR xxhash.h)
need(xxHash XXHASH_INCLUDE_DIR)
# Only libclang's header is needed to build: the library is loaded on first use.
file(GLOB llvm_prefixes /usr/lib/llvm-*)
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_prefixes} PATH_SUFFIXES include)
need(libclang LIBCLANG_INCLUDE_DIR)

if(missing)
  file(STRINGS ${PROJECT_SOURCE_DIR}/packaging/debian-packages.txt packages)
  list(JOIN packages " " packages)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR " opmigrate needs the development files of: ${missing}\n"
                      " On Debian 12, this installs all that it needs:\n"
                      "   sudo apt-get install ${packages}\n"
                      " For other systems, see docs/installing.md.")
endif()

add_library(opmigrate_dependencies INTERFACE)
target_include_directories(opmigrate_dependencies SYSTEM INTERFACE
  ${DTL_INCLUDE_DIR} ${LIBCLANG_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(opmigrate_dependencies INTERFACE BOOST_PROCESS_USE_STD_FS)
target_link_libraries(opmigrate_dependencies INTERFACE
  Boost::headers CLI11::CLI11 cereal::cereal fmt::fmt nlohmann_json::nlohmann_json
  PkgConfig::nettle PkgConfig::libutf8proc Threads::Threads yaml-cpp ${CMAKE_DL_LIBS})
