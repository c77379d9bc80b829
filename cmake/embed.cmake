# Builds data files into the binary, so that an installed opmigrate needs nothing beside it.
# src/support/resources.h reads them back by their path in the repository.

if(CMAKE_SCRIPT_MODE_FILE)
  set(table "")
  string(REPLACE "," ";" files "${FILES}")
  foreach(file IN LISTS files)
    file(READ "${file}" text)
    file(RELATIVE_PATH name "${ROOT}" "${file}")
    string(APPEND table "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "#include \"support/resources.h\"\n\n"
       "std::span<const opmigrate::Resource> opmigrate::Resources() {\n"
       "  static constexpr Resource kAll[] = {\n${table}  };\n  return kAll;\n}\n")
endif()

function(embed_resources output)
  list(JOIN ARGN "," files)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${output} -DFILES=${files}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding data files"
    VERBATIM)
endfunction()
