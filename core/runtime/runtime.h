// Lua states that can require the engine's modules and the core's bindings.
#pragma once

#include <lauxlib.h>

// Names the C modules that every state is to have. Call it once, before the first state is opened.
void runtime_set_bindings(const luaL_Reg *modules);

// Each thread needs a state of its own. Returns NULL when memory runs out.
lua_State *runtime_open(void);

// Calls the function that `module` returns, with the top `arguments` values. Leaves one value:
// its result, or with a status other than LUA_OK, the error and its traceback.
int runtime_call_module(lua_State *L, const char *module, int arguments);

// For event-loop callbacks: calls the function below the top `arguments` values and drops its
// results. An error is printed and the process goes on.
void runtime_callback(lua_State *L, int arguments);
