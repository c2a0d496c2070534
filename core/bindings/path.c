#include "os/path.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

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

// luv's own have room for only 520 bytes on Windows.
static int push_found(lua_State *L, int (*find)(char *, size_t *), const char *what) {
    char path[PATH_SIZE];
    size_t size = sizeof path;
    int error = find(path, &size);
    return error ? results_from_error(L, error, what) : push_and_free(L, path_from_outside(path));
}

static int cwd(lua_State *L) {
    return push_found(L, uv_cwd, "the working folder");
}

static int home(lua_State *L) {
    return push_found(L, uv_os_homedir, "the home folder");
}

static int program(lua_State *L) {
    return push_found(L, uv_exepath, "this program");
}

int luaopen_core_path(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"from_outside", from_outside}, {"real", real}, {"cwd", cwd}, {"home", home},
        {"program", program},           {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
