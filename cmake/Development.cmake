# Unit tests, fuzzers and the benchmarks' own programs: one executable for each C file.

# Adds the targets <prefix><file stem>, and lists them in `targets`.
function(watchkeep_programs targets prefix pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  set(names)
  foreach(source IN LISTS sources)
    get_filename_component(stem ${source} NAME_WE)
    add_executable(${prefix}${stem} ${source})
    target_link_libraries(${prefix}${stem} PRIVATE ${ARGN})
    target_compile_definitions(${prefix}${stem} PRIVATE _GNU_SOURCE)
    list(APPEND names ${prefix}${stem})
  endforeach()
  set(${targets} ${names} PARENT_SCOPE)
endfunction()

if(WATCHKEEP_SANITIZE_THREADS)
  set(visible_close ${PROJECT_SOURCE_DIR}/tests/support/visible_close.c)
  set_source_files_properties(${visible_close} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
  target_sources(core INTERFACE ${visible_close})
endif()

if(WATCHKEEP_TESTS)
  enable_testing()
  pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
  watchkeep_programs(unit_tests "" tests/core/*_test.c core PkgConfig::cmocka)
  foreach(name IN LISTS unit_tests)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()

  add_executable(watchkeep-lua tests/support/lua_runner.c)
  target_link_libraries(watchkeep-lua PRIVATE runtime)
endif()

if(WATCHKEEP_FUZZ)
  watchkeep_programs(fuzzers fuzz- tests/fuzz/*.c core -fsanitize=fuzzer)
endif()

watchkeep_programs(bench_programs bench- bench/*.c Threads::Threads)
add_custom_target(bench-programs)
foreach(name IN LISTS bench_programs)
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  add_dependencies(bench-programs ${name})
endforeach()
