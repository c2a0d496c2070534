// Lua's standard streams.
#pragma once

#include <lua.h>

// Makes io.stdout:write and io.stderr:write fit for a console (see os/console.h), if either is one.
void streams_suit_console(lua_State *L);
