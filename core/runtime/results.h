// How bindings report what the system said.
#pragma once

#include <lua.h>

// Returns `true` to Lua when `error` is 0. For a libuv error it returns, as luv does,
// `nil, "<subject>: <description>", "<name such as ENOENT>"`.
int results_from_error(lua_State *L, int error, const char *subject);
