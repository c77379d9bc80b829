find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cc)
list(FILTER tests EXCLUDE REGEX "/tests/fixtures/")
add_executable(opmigrate_tests ${tests} fuzz/targets.cc tree.cc)
# The tests spend their time in the product, so optimising them would only slow the build.
target_compile_options(opmigrate_tests PRIVATE -O0)
target_link_libraries(opmigrate_tests PRIVATE opmigrate_core GTest::gmock GTest::gtest_main)
target_compile_definitions(opmigrate_tests PRIVATE
  OPMIGRATE_BINARY="$<TARGET_FILE:opmigrate>"
  OPMIGRATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  OPMIGRATE_BUILD_DIR="${PROJECT_BINARY_DIR}")
arrange_units(opmigrate_tests)
target_precompile_headers(opmigrate_tests PRIVATE <filesystem> <fmt/format.h> <gmock/gmock.h>
                          <nlohmann/json.hpp>)
add_dependencies(opmigrate_tests opmigrate)
gtest_discover_tests(opmigrate_tests DISCOVERY_MODE PRE_TEST)
