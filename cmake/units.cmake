# With CMAKE_UNITY_BUILD each folder compiles as one unit, which suits a fresh build and clang-tidy.
# Without it files compile singly against a precompiled header, which suits editing; only the rules,
# being many and small, still go by folder.
function(arrange_units target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    if(folder MATCHES "^rules/" OR (CMAKE_UNITY_BUILD AND folder MATCHES "^(src|rules|tests)(/|$)"))
      string(REPLACE "/" "-" group ${folder})
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  if(ARGN AND NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE ${ARGN})
  endif()
endfunction()
