// Sorts many strings about twice as fast as table.sort can.
#include <lauxlib.h>

#include "text_order.h"

static int sort_keys(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    lua_newtable(L);
    int count = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_rawseti(L, 2, ++count)) {
        luaL_argcheck(L, lua_type(L, -2) == LUA_TSTRING, 1, "must have only strings as keys");
        lua_copy(L, -2, -1);
    }
    struct text_key *keys = lua_newuserdatauv(L, (size_t)count * sizeof *keys, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 2, i + 1);
        keys[i].place = i + 1;
        keys[i].text = lua_tolstring(L, -1, &keys[i].size);
        lua_pop(L, 1);
    }
    text_order(keys, (size_t)count);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 2, keys[i].place);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

int luaopen_core_sort(lua_State *L) {
    static const luaL_Reg functions[] = {{"keys", sort_keys}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
