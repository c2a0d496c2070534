// The Lua files that the build puts into the binary.
#pragma once

#include <stddef.h>

struct embedded_script {
    const char *path; // relative to the repository, such as "lua/cli/main.lua"
    const char *start;
    const char *end;
    // Its bytecode: each command and each job starts a fresh state, and parsing would dominate.
    const char *code;
    const char *code_end;
};

// Ends with a row of NULLs.
extern const struct embedded_script embedded_scripts[];

// Returns NULL when no script has that path.
const struct embedded_script *embedded_find(const char *path);
