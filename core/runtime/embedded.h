// What the build puts into the binary: the Lua sources, and one entry per file in core/bindings.
#pragma once

#include <lauxlib.h>

struct embedded_script {
    const char *path; // relative to the repository, such as "lua/cli/main.lua"
    const char *start;
    const char *end;
    // Its bytecode: each command and each job starts a fresh state, and parsing would dominate.
    const char *code;
    const char *code_end;
};

// Both end with a row of NULLs.
extern const struct embedded_script embedded_scripts[];
extern const luaL_Reg embedded_bindings[];

// Returns NULL when no script has that path.
const struct embedded_script *embedded_find(const char *path);
