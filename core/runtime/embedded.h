// The Lua files that the build puts into the binary.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct embedded_bytes {
    uint64_t size;
    char bytes[];
};

struct embedded_script {
    const char *path;                    // relative to the repository, such as "lua/cli/main.lua"
    const struct embedded_bytes *source; // NULL unless the engine reads it as text.
    // Its bytecode: each command and each job starts a fresh state, and parsing would dominate.
    const struct embedded_bytes *code;
};

// Sorted by path.
extern const struct embedded_script embedded_scripts[];
extern const size_t embedded_count;

// Returns NULL when no script has that path.
const struct embedded_script *embedded_find(const char *path);
