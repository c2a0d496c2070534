#include <lauxlib.h>

int luaopen_core_system(lua_State *L) {
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, WATCHKEEP_SYSTEM);
    lua_setfield(L, -2, "name");
    return 1;
}
