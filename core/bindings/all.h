// The list of this folder's modules, which the build writes: <name>.c is `require("core.<name>")`.
#pragma once

#include <lauxlib.h>

// Ends with a row of NULLs.
extern const luaL_Reg all_bindings[];
