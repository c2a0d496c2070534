#include "os/host_lock.h"

#include <lauxlib.h>

#include "runtime/results.h"

static const char HOST_LOCK[] = "HostLock";

static int release(lua_State *L) {
    host_lock_release(luaL_checkudata(L, 1, HOST_LOCK));
    return 0;
}

static int take(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    const char *prefix = luaL_checkstring(L, 2);
    struct host_lock *lock = lua_newuserdatauv(L, sizeof *lock, 0);
    int error = host_lock_take(lock, path, prefix);
    luaL_setmetatable(L, HOST_LOCK);
    return error ? results_from_error(L, error, path) : 1;
}

int luaopen_core_host_lock(lua_State *L) {
    static const luaL_Reg methods[] = {{"__close", release}, {"__gc", release}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"take", take}, {NULL, NULL}};
    luaL_newmetatable(L, HOST_LOCK);
    luaL_setfuncs(L, methods, 0);
    luaL_newlib(L, functions);
    return 1;
}
