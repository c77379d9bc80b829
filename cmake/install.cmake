include(GNUInstallDirs)

# In a wheel, this folder stands for the environment's prefix.
if(SKBUILD)
  set(bin ${SKBUILD_SCRIPTS_DIR})
  set(share ${SKBUILD_DATA_DIR}/share)
else()
  set(bin ${CMAKE_INSTALL_BINDIR})
  set(share ${CMAKE_INSTALL_DATAROOTDIR})
endif()
install(TARGETS opmigrate DESTINATION ${bin})
install(FILES CHANGELOG.md LICENSE DESTINATION ${share}/doc/opmigrate)

# The binary describes itself, so these cannot drift from its options.
function(install_generated kind name)
  set(file ${PROJECT_BINARY_DIR}/share/${name})
  add_custom_command(TARGET opmigrate POST_BUILD BYPRODUCTS ${file}
                     COMMAND opmigrate --generate ${kind} > ${file} VERBATIM)
  foreach(folder IN LISTS ARGN)
    install(FILES ${file} DESTINATION ${share}/${folder})
  endforeach()
endfunction()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
install_generated(man opmigrate.1 man/man1)
install_generated(bash opmigrate bash-completion/completions)
# Debian's zsh looks in site-functions under /usr/local alone, and here under /usr.
install_generated(zsh _opmigrate zsh/site-functions zsh/vendor-completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The opmigrate authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Reads the C++ and YAML of a Paddle checkout with no build, reports where they\n"
    "disagree, and moves hand-written operators to YAML.")
list(JOIN CPACK_DEBIAN_PACKAGE_DESCRIPTION "" CPACK_DEBIAN_PACKAGE_DESCRIPTION)
# libclang is loaded at run time, so dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "git, libclang1-14 | libclang1-15 | libclang1-16 | libclang1-17 | libclang1-18 | libclang1-19")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, libeigen3-dev, python3-jinja2, python3-yaml")
include(CPack)
