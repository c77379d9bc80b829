find_package(Boost 1.81 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(cereal REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# Only libclang's header is needed to build: the library is loaded on first use.
file(GLOB llvm_prefixes /usr/lib/llvm-*)
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_prefixes} PATH_SUFFIXES include REQUIRED)

add_library(opmigrate_dependencies INTERFACE)
target_include_directories(opmigrate_dependencies SYSTEM INTERFACE ${LIBCLANG_INCLUDE_DIR})
target_compile_definitions(opmigrate_dependencies INTERFACE BOOST_PROCESS_USE_STD_FS)
target_link_libraries(opmigrate_dependencies INTERFACE
  Boost::headers CLI11::CLI11 cereal::cereal fmt::fmt nlohmann_json::nlohmann_json
  PkgConfig::nettle PkgConfig::utf8proc Threads::Threads yaml-cpp ${CMAKE_DL_LIBS})
