#include <lauxlib.h>
#include <lua.h>
#include <luv/luv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "os/folder.h"
#include "runtime/results.h"
#include "runtime/runtime.h"
#include "stat/pool.h"
#include "stat/regular.h"
#include "stat/version.h"

// The user values of a request.
enum {
    PATHS = 1,
    ON_DONE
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

// Pushes the table of versions and that of errors.
static int push_results(lua_State *L, const struct stat_item *items, size_t count) {
    lua_createtable(L, (int)count, 0);
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        push_version(L, items[i].error, &items[i].info);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
        if (items[i].error && !version_is_absence(items[i].error)) {
            lua_pushstring(L, uv_strerror(items[i].error));
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
    }
    return 2;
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

// Whether a folder and its slash end there, and a name follows.
static bool splits_at(const char *path, size_t length) {
    return path[length - 1] == '/' && path[length] != '/' && path[length] != '\0';
}

// Pushes the deepest folder that holds all the paths, with its slash, or an empty string.
static const char *push_shared_folder(lua_State *L, size_t count) {
    const char *first = NULL;
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = check_listed_path(L, i);
        lua_pop(L, 1);
        if (!first) {
            first = path;
            length = strlen(path);
        }
        while (length && !(splits_at(first, length) && strncmp(path, first, length) == 0 &&
                           splits_at(path, length))) {
            length--;
        }
    }
    return lua_pushlstring(L, first, length);
}

static int stat_versions(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1);
    struct stat_item *items = lua_newuserdatauv(L, count * sizeof *items, 0);
    // Walking the path is most of a stat, so the part that all share is walked only once.
    const char *shared = push_shared_folder(L, count);
    size_t shared_length = strlen(shared);
    uv_file folder = 0;
    bool is_open = folder_open(shared, &folder);
    for (size_t i = 0; i < count; i++) {
        const char *path = check_listed_path(L, i);
        if (is_open) {
            items[i].error = folder_stat(folder, path + shared_length, &items[i].info);
        } else {
            items[i].error = version_stat(path, &items[i].info);
        }
        lua_pop(L, 1);
    }
    if (is_open) {
        folder_close(folder);
    }
    return push_results(L, items, count);
}

static int deliver(lua_State *L) {
    struct request *request = lua_touserdata(L, 1);
    lua_getiuservalue(L, 1, ON_DONE);
    lua_call(L, push_results(L, request->items, request->batch.count), 0);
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
    lua_setiuservalue(L, -2, ON_DONE);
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
    int error = regular_read(path, (size_t)limit, &info, &content, &length);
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
