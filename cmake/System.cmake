# Sets `os_sources`. core/os/<layer>/<job>.c implements core/os/<job>.h, and of a system's layers
# the first that has the file gives it.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(layers linux posix libuv)
elseif(CMAKE_SYSTEM_NAME STREQUAL Darwin)
  set(layers darwin posix libuv)
elseif(CMAKE_SYSTEM_NAME STREQUAL Windows)
  set(layers windows libuv)
else()
  message(FATAL_ERROR "Watchkeep runs on Linux, macOS and Windows, not on ${CMAKE_SYSTEM_NAME}")
endif()
if(HAVE_MIMALLOC)
  list(PREPEND layers mimalloc)
endif()

set(os_sources)
set(jobs)
foreach(layer IN LISTS layers)
  file(GLOB files CONFIGURE_DEPENDS core/os/${layer}/*.c)
  foreach(file IN LISTS files)
    get_filename_component(job ${file} NAME_WE)
    if(NOT job IN_LIST jobs)
      list(APPEND jobs ${job})
      list(APPEND os_sources ${file})
    endif()
  endforeach()
endforeach()

# Only these see what is Linux's alone, so any other file that calls it fails to compile. Every
# system has the addchdir_np of child.c, but Linux hides it.
file(GLOB linux_sources core/os/linux/*.c core/os/posix/child.c)
set_source_files_properties(${linux_sources} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
