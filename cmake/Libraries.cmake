# The system's libraries, as the targets `mechanism_libraries` and `lua_libraries`.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(mechanisms REQUIRED IMPORTED_TARGET
  libuv libgit2 sqlite3 libedit libzip libzstd libmd libpcre2-8 yaml-0.1 zlib)
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4 lua5.4-cjson lua5.4-luv)
target_link_libraries(mechanism_libraries INTERFACE PkgConfig::mechanisms Threads::Threads)
target_link_libraries(lua_libraries INTERFACE PkgConfig::lua)

# Only its headers: core/http/library.c loads the library when it is first needed.
pkg_check_modules(curl REQUIRED libcurl>=7.81)
target_include_directories(mechanism_libraries SYSTEM INTERFACE ${curl_INCLUDE_DIRS})

# Inflates zip entries about twice as fast as libzip does with zlib.
pkg_check_modules(isal IMPORTED_TARGET libisal)
if(isal_FOUND AND NOT WATCHKEEP_PORTABLE)
  target_link_libraries(mechanism_libraries INTERFACE PkgConfig::isal)
  target_compile_definitions(mechanism_libraries INTERFACE HAVE_ISAL)
endif()

add_executable(precompile cmake/precompile.c)
target_link_libraries(precompile PRIVATE lua_libraries)
