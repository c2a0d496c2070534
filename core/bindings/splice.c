#include "jsonl/splice.h"

#include <lauxlib.h>

#include "os/errors.h"

static const char SPLICE[] = "Splice";

static Splice *check_splice(lua_State *L) {
    Splice *splice = luaL_checkudata(L, 1, SPLICE);
    luaL_argcheck(L, splice->source.read, 1, "the copy is closed");
    return splice;
}

static int push_failure(lua_State *L, const Splice *splice) {
    lua_pushnil(L);
    if (splice->source.error) {
        lua_pushstring(L, splice->source.message);
    } else {
        lua_pushfstring(L, "cannot write a copy: %s", error_description(splice->sink.error));
    }
    return 2;
}

static int push_outcome(lua_State *L, const Splice *splice, bool succeeded) {
    if (!succeeded) {
        return push_failure(L, splice);
    }
    lua_pushboolean(L, true);
    return 1;
}

static int replace(lua_State *L) {
    Splice *splice = check_splice(L);
    lua_Integer offset = luaL_checkinteger(L, 2);
    lua_Integer length = luaL_checkinteger(L, 3);
    Span text;
    text.bytes = luaL_checklstring(L, 4, &text.length);
    luaL_argcheck(L, offset >= splice->position && offset <= SOURCE_MAX_SIZE, 2, "out of order");
    luaL_argcheck(L, length > 0 && length <= SOURCE_MAX_SIZE, 3, "out of range");
    return push_outcome(L, splice, splice_replace(splice, offset, length, text));
}

static int finish(lua_State *L) {
    Splice *splice = check_splice(L);
    bool succeeded = splice_finish(splice);
    splice_close(splice);
    return push_outcome(L, splice, succeeded);
}

static int close_splice(lua_State *L) {
    splice_close(luaL_checkudata(L, 1, SPLICE));
    return 0;
}

static int open_splice(lua_State *L) {
    static const char *const formats[] = {"plain", "zstd", NULL};
    const char *path = luaL_checkstring(L, 1);
    bool packed = luaL_checkoption(L, 2, NULL, formats) == 1;
    int output = (int)luaL_checkinteger(L, 3);
    Splice *splice = lua_newuserdatauv(L, sizeof *splice, 0);
    if (!splice_open(splice, path, packed, output)) {
        splice_close(splice);
        return push_failure(L, splice);
    }
    luaL_setmetatable(L, SPLICE);
    return 1;
}

int luaopen_core_splice(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"replace", replace},   {"finish", finish}, {"__close", close_splice},
        {"__gc", close_splice}, {NULL, NULL},
    };
    static const luaL_Reg functions[] = {{"open", open_splice}, {NULL, NULL}};
    luaL_newmetatable(L, SPLICE);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
