# The system's libraries, as imported targets.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(mechanisms REQUIRED IMPORTED_TARGET
  libuv libgit2 sqlite3 libedit libzip libzstd nettle libpcre2-8 yaml-0.1 zlib)
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4 lua5.4-cjson lua5.4-luv)
# Inflates zip entries about twice as fast as libzip does with zlib.
pkg_check_modules(isal IMPORTED_TARGET libisal)

# Puts static archives, and what they need, in the place of one shared library of `target`. It
# stays shared on a system that lacks any of them.
function(watchkeep_link_in target shared)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ARCHIVES;NEEDING")
  list(TRANSFORM arg_ARCHIVES REPLACE ".+" "lib\\0.a")
  foreach(file IN LISTS arg_ARCHIVES arg_NEEDING)
    find_library(path_of_${file} ${file})
    if(NOT path_of_${file})
      message(STATUS "No ${file}, so lib${shared} stays shared")
      return()
    endif()
    list(APPEND replacement ${path_of_${file}})
  endforeach()
  get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM libraries REPLACE "^.*/lib${shared}\\.so$" "${replacement}")
  set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries}")
endfunction()

# These are the ones that most machines lack. Debian has no archive of libzip or ISA-L.
if(WATCHKEEP_STATIC)
  # Debian 12 calls libuv's archive libuv_a.a, and Debian 13 libuv.a.
  find_library(uv_archive NAMES libuv_a.a libuv.a)
  set(uv uv)
  if(uv_archive MATCHES "libuv_a")
    set(uv uv_a)
  endif()
  watchkeep_link_in(PkgConfig::lua lua5.4-cjson ARCHIVES lua5.4-cjson)
  watchkeep_link_in(PkgConfig::lua lua5.4-luv ARCHIVES lua5.4-luv ${uv})
  watchkeep_link_in(PkgConfig::lua lua5.4 ARCHIVES lua5.4 NEEDING m)
  watchkeep_link_in(PkgConfig::mechanisms uv ARCHIVES ${uv})
  watchkeep_link_in(PkgConfig::mechanisms git2
    ARCHIVES git2 mbedtls mbedx509 mbedcrypto http_parser ssh2
    NEEDING crypto pcre2-8 z libgssapi_krb5.so.2)
  # After libgit2, so that its PCRE2 is replaced too.
  watchkeep_link_in(PkgConfig::mechanisms pcre2-8 ARCHIVES pcre2-8)
  watchkeep_link_in(PkgConfig::mechanisms yaml ARCHIVES yaml)
endif()
