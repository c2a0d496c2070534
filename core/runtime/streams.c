#include "runtime/streams.h"

#include <lauxlib.h>

#include "os/console.h"

// Its upvalue is Lua's own `write`.
static int write_to_file(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    if (!stream->closef || !console_is_at(stream->f)) {
        return lua_tocfunction(L, lua_upvalueindex(1))(L);
    }
    for (int i = 2; i <= lua_gettop(L); i++) {
        size_t size = 0;
        const char *text = luaL_checklstring(L, i, &size);
        if (!console_write(stream->f, text, size)) {
            lua_pushnil(L);
            lua_pushliteral(L, "cannot write to the console");
            return 2;
        }
    }
    lua_settop(L, 1);
    return 1;
}

void streams_suit_console(lua_State *L) {
    if (!console_is_at(stdout) && !console_is_at(stderr)) {
        return;
    }
    luaL_getmetatable(L, LUA_FILEHANDLE);
    lua_getfield(L, -1, "__index");
    lua_getfield(L, -1, "write");
    lua_pushcclosure(L, write_to_file, 1);
    lua_setfield(L, -2, "write");
    lua_pop(L, 2);
}
