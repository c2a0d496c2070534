#include <lauxlib.h>

#include "os/file.h"
#include "runtime/results.h"

static int flock_try(lua_State *L) {
    int fd = (int)luaL_checkinteger(L, 1);
    return results_from_error(L, file_try_lock(fd), "flock");
}

int luaopen_core_flock(lua_State *L) {
    static const luaL_Reg functions[] = {{"try", flock_try}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
