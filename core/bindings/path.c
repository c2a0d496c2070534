#include "os/path.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/results.h"

static int push_and_free(lua_State *L, char *path) {
    lua_pushstring(L, path);
    free(path);
    return 1;
}

static int from_outside(lua_State *L) {
    size_t size = 0;
    const char *path = luaL_checklstring(L, 1, &size);
    // No file has such a name. Cut short it would be another's, so it is left for the caller to
    // refuse.
    if (strlen(path) != size) {
        lua_settop(L, 1);
        return 1;
    }
    return push_and_free(L, path_from_outside(path));
}

static int real(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    char *found = NULL;
    int error = path_real(path, &found);
    return error ? results_from_error(L, error, path) : push_and_free(L, found);
}

static int volume_length(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)path_volume_length(luaL_checkstring(L, 1)));
    return 1;
}

static int is_absolute(lua_State *L) {
    lua_pushboolean(L, path_is_absolute(luaL_checkstring(L, 1)));
    return 1;
}

int luaopen_core_path(lua_State *L) {
    static const luaL_Reg functions[] = {{"from_outside", from_outside},
                                         {"real", real},
                                         {"volume_length", volume_length},
                                         {"is_absolute", is_absolute},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
