# What a program for Windows needs besides its code.
enable_language(RC)
set(manifest_file ${PROJECT_SOURCE_DIR}/cmake/windows/watchkeep.manifest)
configure_file(cmake/windows/watchkeep.rc.in watchkeep.rc @ONLY)
set_source_files_properties(${PROJECT_BINARY_DIR}/watchkeep.rc
  PROPERTIES OBJECT_DEPENDS ${manifest_file})
add_library(resources OBJECT ${PROJECT_BINARY_DIR}/watchkeep.rc)
set_target_properties(resources PROPERTIES COMPILE_OPTIONS "")
target_sources(watchkeep PRIVATE $<TARGET_OBJECTS:resources>)

# Each thread gets the 8 MB of stack that it has on Linux.
target_link_options(watchkeep PRIVATE LINKER:--stack,8388608)
