#include "runtime/runtime.h"

#include <lua-cjson.h>
#include <lualib.h>
#include <luv/luv.h>

#include "runtime/embedded.h"
#include "runtime/streams.h"

enum {
    UNCOLLECTED_KB = 1536
};

static const luaL_Reg *bindings;

void runtime_set_bindings(const luaL_Reg *modules) {
    bindings = modules;
}

// A package searcher: "a.b" is lua/a/b.lua or lua/a/b/init.lua.
static int search_embedded(lua_State *L) {
    const char *stem = luaL_gsub(L, luaL_checkstring(L, 1), ".", "/");
    const struct embedded_script *script = embedded_find(lua_pushfstring(L, "lua/%s.lua", stem));
    if (!script) {
        script = embedded_find(lua_pushfstring(L, "lua/%s/init.lua", stem));
    }
    if (!script) {
        lua_pushfstring(L, "no embedded script lua/%s.lua", stem);
        return 1;
    }
    if (luaL_loadbufferx(L, script->code->bytes, script->code->size, script->path, "b") != LUA_OK) {
        return lua_error(L);
    }
    return 1;
}

// By default luv ends the process when a callback throws.
static int call_and_survive(lua_State *L, int arguments, int results, int flags) {
    return luv_cfpcall(L, arguments, results, flags | LUVF_CALLBACK_NOEXIT);
}

static int open_luv(lua_State *L) {
    luv_set_callback(L, call_and_survive);
    return luaopen_luv(L);
}

static int install_modules(lua_State *L) {
    static const luaL_Reg libraries[] = {{"luv", open_luv}, {"cjson", luaopen_cjson}, {NULL, NULL}};
    luaL_openlibs(L);
    streams_suit_console(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    luaL_setfuncs(L, libraries, 0);
    luaL_setfuncs(L, bindings, 0);

    // Takes the place of the Lua-file searcher, and empty paths keep the others from loading
    // anything that happens to lie in the working directory.
    lua_getglobal(L, LUA_LOADLIBNAME);
    lua_pushliteral(L, "");
    lua_setfield(L, -2, "cpath");
    lua_getfield(L, -1, "searchers");
    lua_pushcfunction(L, search_embedded);
    lua_rawseti(L, -2, 2);
    return 0;
}

lua_State *runtime_open(void) {
    lua_State *L = luaL_newstate();
    if (!L) {
        return NULL;
    }
    // Most commands and jobs end before the first collection is then due.
    lua_gc(L, LUA_GCSTEP, -UNCOLLECTED_KB);
    lua_pushcfunction(L, install_modules);
    if (lua_pcall(L, 0, 0, 0) != LUA_OK) {
        lua_close(L);
        return NULL;
    }
    return L;
}

static int add_traceback(lua_State *L) {
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

// Stack: the module's name as light userdata, then the arguments.
static int require_and_call(lua_State *L) {
    lua_getglobal(L, "require");
    lua_pushstring(L, lua_touserdata(L, 1));
    lua_call(L, 1, 1);
    lua_replace(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    return 1;
}

int runtime_call_module(lua_State *L, const char *module, int arguments) {
    int handler = lua_gettop(L) - arguments + 1;
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, require_and_call);
    lua_pushlightuserdata(L, (void *)module);
    lua_rotate(L, handler, 3);
    int status = lua_pcall(L, arguments + 1, 1, handler);
    lua_remove(L, handler);
    return status;
}

void runtime_callback(lua_State *L, int arguments) {
    call_and_survive(L, arguments, 0, 0);
}
