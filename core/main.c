#include <stdio.h>
#include <stdlib.h>

#include "bindings/all.h"
#include "os/lifetime.h"
#include "os/memory.h"
#include "os/startup.h"
#include "runtime/runtime.h"

int main(int argc, char **argv) {
    startup_prepare(&argc, &argv);
    lifetime_survive_size_limit();
    memory_tune();
    runtime_set_bindings(all_bindings);

    lua_State *L = runtime_open();
    if (!L) {
        (void)fputs("watchkeep: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    lua_createtable(L, argc, 0);
    for (int i = 1; i < argc; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i);
    }
    if (runtime_call_module(L, "cli.main", 1) != LUA_OK) {
        (void)fprintf(stderr, "watchkeep: %s\n", lua_tostring(L, -1));
        return EXIT_FAILURE;
    }
    // The state stays open: freeing a large tree entry by entry would only delay the exit.
    exit((int)lua_tointeger(L, -1));
}
