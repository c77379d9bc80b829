# The code that `verify` compiles against an SDK is no part of the binary. This target is never
# built: it gives clang-tidy the flags to read that code with.
file(GLOB runtime_sources src/verify/runtime/*.cc)
add_library(verify_runtime OBJECT EXCLUDE_FROM_ALL ${runtime_sources})
target_include_directories(verify_runtime SYSTEM PRIVATE tests/fixtures/sdk)
set_target_properties(verify_runtime PROPERTIES CXX_STANDARD 17)
arrange_units(verify_runtime)
