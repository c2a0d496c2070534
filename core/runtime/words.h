// Lists of strings that Lua passes to C.
#pragma once

#include <lua.h>

// The strings of the argument `list`, and then NULL, in memory that is left on the stack.
char **words_check(lua_State *L, int list);
