#include "lock.h"

#include <lauxlib.h>
#include <lua.h>
#include <uv.h>

#include "os/file.h"

static const char HELD_LOCK[] = "HeldLock";

static int release(lua_State *L) {
    lock_release(luaL_checkudata(L, 1, HELD_LOCK));
    return 0;
}

static int acquire(lua_State *L) {
    const char *target = luaL_checkstring(L, 1);
    int timeout_ms = (int)luaL_optinteger(L, 2, LOCK_TIMEOUT_MS);
    Lock *lock = lua_newuserdatauv(L, sizeof *lock, 0);
    lock->token[0] = '\0';
    luaL_setmetatable(L, HELD_LOCK);
    int result = lock_acquire(lock, target, timeout_ms);
    if (result == 0) {
        return 1;
    }
    lua_pushnil(L);
    lua_pushfstring(L, "cannot take %s.lock: %s%s", target,
                    result == UV_ETIMEDOUT ? "another process still holds it" : uv_strerror(result),
                    file_error_note(result));
    lua_pushstring(L, uv_err_name(result));
    return 3;
}

int luaopen_core_lock(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"release", release}, {"__close", release}, {"__gc", release}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"acquire", acquire}, {NULL, NULL}};
    luaL_newmetatable(L, HELD_LOCK);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
