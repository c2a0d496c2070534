// Sorts long lists several times as fast as table.sort can with a function.
#include <lauxlib.h>

#include "text_order.h"

static int sort_by_text(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TSTRING);
    int count = (int)lua_rawlen(L, 1);
    struct text_key *keys = lua_newuserdatauv(L, (size_t)count * sizeof *keys, 0);
    for (int i = 0; i < count; i++) {
        luaL_argcheck(L, lua_rawgeti(L, 1, i + 1) == LUA_TTABLE, 1, "must be a list of tables");
        lua_pushvalue(L, 2);
        luaL_argcheck(L, lua_rawget(L, -2) == LUA_TSTRING, 2, "must name a string in each item");
        keys[i].place = i + 1;
        keys[i].text = lua_tolstring(L, -1, &keys[i].size);
        lua_pop(L, 2);
    }
    text_order(keys, (size_t)count);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 1, keys[i].place);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

int luaopen_core_sort(lua_State *L) {
    static const luaL_Reg functions[] = {{"by_text", sort_by_text}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
