# `cmake --install`, and the Debian package that `cpack` makes of the same files.
include(GNUInstallDirs)

install(TARGETS watchkeep)

# This folder is what `dsh plugin add` is given. Its link to the engine makes PATH irrelevant.
set(plugin_dir ${CMAKE_INSTALL_DATADIR}/watchkeep)
# The launcher is left out, since the engine itself is the command here.
string(JSON plugin_manifest REMOVE "${manifest}" bin)
file(WRITE ${PROJECT_BINARY_DIR}/plugin/package.json "${plugin_manifest}\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
install(FILES ${PROJECT_BINARY_DIR}/plugin/package.json cordis.patch.yml DESTINATION ${plugin_dir})
install(DIRECTORY bridge policies DESTINATION ${plugin_dir})
file(RELATIVE_PATH engine_from_plugin
  ${CMAKE_INSTALL_FULL_DATADIR}/watchkeep/build ${CMAKE_INSTALL_FULL_BINDIR}/watchkeep)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/link)
file(CREATE_LINK ${engine_from_plugin} ${PROJECT_BINARY_DIR}/link/watchkeep SYMBOLIC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/link/ DESTINATION ${plugin_dir}/build)

install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(manual ${PROJECT_BINARY_DIR}/watchkeep.1.gz)
install(CODE "
  file(REMOVE [[${manual}]])
  execute_process(COMMAND [[$<TARGET_FILE:watchkeep>]] manual COMMAND gzip -9n
    OUTPUT_FILE [[${manual}]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES cmake/completion/watchkeep.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME watchkeep)
install(FILES cmake/completion/watchkeep.fish
  DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Debian's zsh reads vendor-completions under /usr, and site-functions under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES cmake/completion/watchkeep.zsh
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} RENAME _watchkeep)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Watchkeep project" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workspace awareness and memory for coding agents")
string(JOIN "\n" CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Tells Claude Code, Codex and DeepSeek Harness what changed behind their back,"
  "archives their sessions, and gives them one memory."
  "Add it to them with: watchkeep install")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# libcurl is loaded as the program runs, so the scan for libraries does not find it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, libcurl4, ca-certificates")
include(CPack)
