#include <lauxlib.h>

#include "os/lifetime.h"
#include "os/memory.h"

static int process_end_with_parent(lua_State *L) {
    lifetime_end_with_parent((unsigned)luaL_checkinteger(L, 1));
    return 0;
}

static int process_ignore_broken_pipes(lua_State *L) {
    (void)L;
    lifetime_survive_broken_pipes();
    return 0;
}

static int process_release_memory(lua_State *L) {
    (void)L;
    memory_release();
    return 0;
}

static int process_memory_limit(lua_State *L) {
    lua_pushinteger(L, memory_limit());
    return 1;
}

int luaopen_core_process(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"end_with_parent", process_end_with_parent},
        {"ignore_broken_pipes", process_ignore_broken_pipes},
        {"memory_limit", process_memory_limit},
        {"release_memory", process_release_memory},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
