#include <lauxlib.h>
#include <lua.h>
#include <luv/luv.h>
#include <stdlib.h>

#include "runtime/results.h"
#include "runtime/runtime.h"
#include "stat/pool.h"
#include "stat/version.h"

// The user values of a request.
enum {
    PATHS = 1,
    CALLBACK
};

struct request {
    struct stat_batch batch; // First, so that a batch can be cast to its request.
    lua_State *main_thread;
    int pin; // Keeps the userdata in the registry until the batch is done.
    struct stat_item items[];
};

static void push_version(lua_State *L, int error, const uv_stat_t *info) {
    char token[VERSION_TOKEN_SIZE];
    if (error) {
        lua_pushboolean(L, 0);
    } else {
        lua_pushlstring(L, token, version_token(info, token));
    }
}

// The tables of versions and of errors are on top of the stack.
static void store_result(lua_State *L, size_t index, const struct stat_item *item) {
    push_version(L, item->error, &item->info);
    lua_rawseti(L, -3, (lua_Integer)index + 1);
    if (item->error && !version_is_absence(item->error)) {
        lua_pushstring(L, uv_strerror(item->error));
        lua_rawseti(L, -2, (lua_Integer)index + 1);
    }
}

// Pushes the path and returns it.
static const char *check_listed_path(lua_State *L, size_t index) {
    luaL_argcheck(L, lua_rawgeti(L, 1, (lua_Integer)index + 1) == LUA_TSTRING, 1,
                  "must be a list of paths");
    return lua_tostring(L, -1);
}

static int stat_version(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    uv_stat_t info;
    int error = version_stat(path, &info);
    if (error && !version_is_absence(error)) {
        return results_from_error(L, error, path);
    }
    push_version(L, error, &info);
    return 1;
}

static int stat_versions(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1);
    lua_createtable(L, (int)count, 0);
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        struct stat_item item;
        item.error = version_stat(check_listed_path(L, i), &item.info);
        lua_pop(L, 1);
        store_result(L, i, &item);
    }
    return 2;
}

static int deliver(lua_State *L) {
    struct request *request = lua_touserdata(L, 1);
    lua_getiuservalue(L, 1, CALLBACK);
    lua_createtable(L, (int)request->batch.count, 0);
    lua_newtable(L);
    for (size_t i = 0; i < request->batch.count; i++) {
        store_result(L, i, &request->items[i]);
    }
    lua_call(L, 2, 0);
    return 0;
}

static void on_batch_done(struct stat_batch *batch) {
    struct request *request = (struct request *)batch;
    lua_State *L = request->main_thread;
    lua_pushcfunction(L, deliver);
    lua_rawgeti(L, LUA_REGISTRYINDEX, request->pin);
    luaL_unref(L, LUA_REGISTRYINDEX, request->pin);
    runtime_callback(L, 1);
}

static int stat_versions_async(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer concurrency = luaL_checkinteger(L, 2);
    luaL_argcheck(L, concurrency > 0, 2, "must be positive");
    luaL_checktype(L, 3, LUA_TFUNCTION);
    size_t count = lua_rawlen(L, 1);
    struct request *request =
        lua_newuserdatauv(L, sizeof *request + count * sizeof(struct stat_item), 2);
    request->batch = (struct stat_batch){request->items, count, on_batch_done, 0, 0};
    request->main_thread = luv_state(L);
    // A list of its own keeps the strings alive, whatever the caller does with theirs.
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        request->items[i].path = check_listed_path(L, i);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setiuservalue(L, -2, PATHS);
    lua_pushvalue(L, 3);
    lua_setiuservalue(L, -2, CALLBACK);
    request->pin = luaL_ref(L, LUA_REGISTRYINDEX);
    stat_batch_start(luv_loop(L), &request->batch, (size_t)concurrency);
    return 0;
}

static int stat_read(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lua_Integer limit = luaL_checkinteger(L, 2);
    luaL_argcheck(L, limit >= 0, 2, "must not be negative");
    uv_stat_t info;
    char *content = NULL;
    size_t length = 0;
    int error = version_read(path, (size_t)limit, &info, &content, &length);
    if (error) {
        int results = results_from_error(L, error, path);
        if (error == UV_EINVAL) {
            lua_pushfstring(L, "%s: not a regular file", path);
            lua_replace(L, -3);
        }
        return results;
    }
    lua_pushlstring(L, content, length);
    free(content);
    push_version(L, 0, &info);
    return 2;
}

int luaopen_core_stat(lua_State *L) {
    static const luaL_Reg functions[] = {{"version", stat_version},
                                         {"versions", stat_versions},
                                         {"versions_async", stat_versions_async},
                                         {"read", stat_read},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
