#include <lauxlib.h>

#include "os/child.h"
#include "os/lifetime.h"
#include "os/memory.h"
#include "os/pid.h"
#include "runtime/results.h"
#include "runtime/words.h"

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

static int process_start_detached(lua_State *L) {
    const char *program = luaL_checkstring(L, 1);
    int log = (int)luaL_checkinteger(L, 4);
    char **arguments = words_check(L, 2);
    int pid = child_start_detached(program, arguments, words_check(L, 3), log);
    if (pid < 0) {
        return results_from_error(L, pid, program);
    }
    lua_pushinteger(L, pid);
    return 1;
}

static int process_birth(lua_State *L) {
    struct pid_holder holder;
    if (!pid_find_holder((int)luaL_checkinteger(L, 1), &holder) || holder.ended) {
        return 0;
    }
    lua_pushinteger(L, holder.start);
    return 1;
}

static int process_realm(lua_State *L) {
    uint64_t realm = 0;
    if (!pid_realm(&realm)) {
        return 0;
    }
    lua_pushfstring(L, "%I", (lua_Integer)realm);
    return 1;
}

int luaopen_core_process(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"end_with_parent", process_end_with_parent},
        {"ignore_broken_pipes", process_ignore_broken_pipes},
        {"memory_limit", process_memory_limit},
        {"release_memory", process_release_memory},
        {"start_detached", process_start_detached},
        {"birth", process_birth},
        {"realm", process_realm},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
