#include "files.h"

#include <lauxlib.h>
#include <string.h>

#include "runtime/results.h"

static const char *check_path(lua_State *L) {
    size_t size = 0;
    const char *path = luaL_checklstring(L, 1, &size);
    luaL_argcheck(L, strlen(path) == size, 1, "a path cannot hold a NUL");
    return path;
}

static int flag_if_set(lua_State *L, const char *option, int flag) {
    lua_getfield(L, 3, option);
    int set = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return set ? flag : 0;
}

static int write_with(lua_State *L, int (*writer)(const char *, const void *, size_t, int)) {
    const char *path = check_path(L);
    size_t size = 0;
    const char *data = luaL_checklstring(L, 2, &size);
    int flags = 0;
    if (!lua_isnoneornil(L, 3)) {
        luaL_checktype(L, 3, LUA_TTABLE);
        flags = flag_if_set(L, "private", FILE_PRIVATE) |
                flag_if_set(L, "unsynced", FILE_UNSYNCED) | flag_if_set(L, "shared", FILE_SHARED);
    }
    return results_from_error(L, writer(path, data, size, flags), path);
}

static int files_replace(lua_State *L) {
    return write_with(L, file_replace);
}

static int files_append(lua_State *L) {
    return write_with(L, file_append);
}

static int files_sync_parent(lua_State *L) {
    const char *path = check_path(L);
    return results_from_error(L, file_sync_parent(path), path);
}

int luaopen_core_files(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"replace", files_replace},
        {"append", files_append},
        {"sync_parent", files_sync_parent},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
