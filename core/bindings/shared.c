// Strings that every Lua state of the process can see. They are kept in a state of their own.
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "alloc.h"

static uv_mutex_t mutex;
static lua_State *store;

static void open_store(void) {
    if (uv_mutex_init(&mutex) < 0) {
        abort();
    }
    store = alloc_checked(luaL_newstate());
}

static void lock_store(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, open_store);
    uv_mutex_lock(&mutex);
}

static int shared_get(lua_State *L) {
    const char *key = luaL_checkstring(L, 1);
    size_t size = 0;
    lock_store();
    lua_getglobal(store, key);
    const char *value = lua_tolstring(store, -1, &size);
    // Pushing onto L may throw, so it waits until the lock is released.
    char *copy = value ? memcpy(alloc_zeroed(size + 1), value, size) : NULL;
    lua_pop(store, 1);
    uv_mutex_unlock(&mutex);
    if (!copy) {
        return 0;
    }
    lua_pushlstring(L, copy, size);
    free(copy);
    return 1;
}

static int shared_set(lua_State *L) {
    const char *key = luaL_checkstring(L, 1);
    size_t size = 0;
    const char *value = luaL_checklstring(L, 2, &size);
    lock_store();
    lua_pushlstring(store, value, size);
    lua_setglobal(store, key);
    uv_mutex_unlock(&mutex);
    return 0;
}

int luaopen_core_shared(lua_State *L) {
    static const luaL_Reg functions[] = {{"get", shared_get}, {"set", shared_set}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
