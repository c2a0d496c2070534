#include <errno.h>
#include <lauxlib.h>
#include <sys/file.h>

#include "runtime/results.h"

static int flock_try(lua_State *L) {
    int fd = (int)luaL_checkinteger(L, 1);
    return results_from_error(L, flock(fd, LOCK_EX | LOCK_NB) < 0 ? -errno : 0, "flock");
}

int luaopen_core_flock(lua_State *L) {
    static const luaL_Reg functions[] = {{"try", flock_try}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
