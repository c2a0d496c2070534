# In the assembler's words, as they go in a C string.
if(APPLE)
  set(read_only_section .const)
elseif(WIN32)
  set(read_only_section [[.section .rdata,\"dr\"]])
else()
  set(read_only_section ".section .rodata")
endif()

# Writes the C file that defines the table of core/runtime/embedded.h. The assembler's .incbin
# reads the scripts, so editing one costs a single small compile.
function(watchkeep_embed output)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bytecode)
  set(index 0)
  foreach(script IN LISTS ARGN)
    set(file "${PROJECT_SOURCE_DIR}/${script}")
    string(REPLACE "/" "." name ${script})
    set(bytecode "${PROJECT_BINARY_DIR}/bytecode/${name}c")
    add_custom_command(OUTPUT ${bytecode}
      COMMAND precompile ${file} @${script} ${bytecode} DEPENDS precompile ${file} VERBATIM)
    list(APPEND files "${file}" "${bytecode}")
    string(APPEND sources "EMBED(script_${index}, \"${file}\");\n")
    string(APPEND codes "EMBED(code_${index}, \"${bytecode}\");\n")
    string(APPEND script_rows "    {\"${script}\", &script_${index}, &code_${index}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.c.in ${output} @ONLY)
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${files}")
endfunction()

# Writes the C file that defines the table of core/bindings/all.h.
function(watchkeep_list_bindings output)
  foreach(binding IN LISTS ARGN)
    get_filename_component(name ${binding} NAME_WE)
    string(APPEND declarations "int luaopen_core_${name}(lua_State *L);\n")
    string(APPEND rows "    {\"core.${name}\", luaopen_core_${name}},\n")
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bindings.c.in ${output} @ONLY)
endfunction()
