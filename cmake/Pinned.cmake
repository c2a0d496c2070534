# In place of Libraries.cmake: the archives that scripts/release has built from pinned sources.
# WATCHKEEP_PINNED lists their prefixes in the order of linking.
foreach(prefix IN LISTS WATCHKEEP_PINNED)
  file(GLOB archive ${prefix}/lib/*.a)
  set(target mechanism_libraries)
  if(archive MATCHES "/lib(lua|luv|cjson)\\.a$")
    set(target lua_libraries)
  elseif(archive MATCHES "/libisal\\.a$")
    target_compile_definitions(${target} INTERFACE HAVE_ISAL)
  elseif(archive MATCHES "/libmimalloc\\.a$")
    set(HAVE_MIMALLOC ON)
  elseif(archive MATCHES "/libutf8proc\\.a$")
    add_library(utf8proc ALIAS ${target})
  endif()
  target_include_directories(${target} SYSTEM INTERFACE ${prefix}/include)
  target_link_libraries(${target} INTERFACE ${archive})
endforeach()
target_link_libraries(lua_libraries INTERFACE mechanism_libraries)
target_compile_definitions(mechanism_libraries INTERFACE
  PCRE2_STATIC UTF8PROC_STATIC YAML_DECLARE_STATIC ZIP_STATIC)

add_compile_options(-ffunction-sections -fdata-sections -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)
add_link_options(-s)
if(APPLE)
  add_link_options(LINKER:-dead_strip)
else()
  add_link_options(LINKER:--gc-sections)
endif()
if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00)
  # Threads get the same stack, and 8 MiB is Linux's. With no time stamp, builds are reproducible.
  add_link_options(LINKER:--stack,8388608,--no-insert-timestamp)
  target_link_libraries(mechanism_libraries INTERFACE
    advapi32 dbghelp iphlpapi ntdll ole32 psapi secur32 shell32 user32 userenv ws2_32)
endif()

add_executable(precompile IMPORTED)
set_target_properties(precompile PROPERTIES IMPORTED_LOCATION ${WATCHKEEP_PRECOMPILE})
