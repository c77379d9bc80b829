# Only the analyzers are instrumented, so that coverage elsewhere does not steer the fuzzer.
file(GLOB_RECURSE fuzzed_sources src/analyzers/*.cc)
add_library(opmigrate_fuzzed OBJECT ${fuzzed_sources} src/support/strings.cc)
target_compile_options(opmigrate_fuzzed PRIVATE -O1 -fsanitize=fuzzer-no-link)

add_executable(opmigrate_fuzzer tests/fuzz/targets.cc src/model/knowledge.cc src/model/syntax.cc
  src/model/yaml_facts.cc src/support/hash.cc src/support/parallel.cc
  ${PROJECT_BINARY_DIR}/resources.cc)
target_compile_options(opmigrate_fuzzer PRIVATE -O1)
target_link_options(opmigrate_fuzzer PRIVATE -fsanitize=fuzzer)
target_link_libraries(opmigrate_fuzzer PRIVATE opmigrate_fuzzed)

foreach(target opmigrate_fuzzed opmigrate_fuzzer)
  target_include_directories(${target} PRIVATE src .)
  target_link_libraries(${target} PRIVATE opmigrate_dependencies)
  arrange_units(${target})
endforeach()
