#include "windows_path.h"

#include <lauxlib.h>
#include <string.h>

static int respell(lua_State *L) {
    size_t size = 0;
    const char *given = luaL_checklstring(L, 1, &size);
    if (strlen(given) != size) { // it names no file, and must not come to name one by being cut
        lua_settop(L, 1);
        return 1;
    }
    luaL_Buffer buffer;
    char *path = luaL_buffinitsize(L, &buffer, size + 1);
    memcpy(path, given, size + 1);
    windows_path_respell(path);
    luaL_pushresultsize(&buffer, strlen(path));
    return 1;
}

static int volume(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lua_pushlstring(L, path, windows_path_volume_length(path));
    return 1;
}

int luaopen_core_windows_path(lua_State *L) {
    static const luaL_Reg functions[] = {{"respell", respell}, {"volume", volume}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
