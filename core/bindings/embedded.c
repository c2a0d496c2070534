#include "runtime/embedded.h"

#include <lauxlib.h>

// `npm pack` finds the version by this mark, in the binaries for systems that it cannot run.
#define VERSION_MARK "@(#)watchkeep "
static const char MARKED_VERSION[] = VERSION_MARK WATCHKEEP_VERSION;

static int embedded_read(lua_State *L) {
    const struct embedded_script *script = embedded_find(luaL_checkstring(L, 1));
    if (!script || !script->source) {
        return 0;
    }
    lua_pushlstring(L, script->source->bytes, script->source->size);
    return 1;
}

static int embedded_bytecode(lua_State *L) {
    const struct embedded_script *script = embedded_find(luaL_checkstring(L, 1));
    if (!script) {
        return 0;
    }
    lua_pushlstring(L, script->code->bytes, script->code->size);
    return 1;
}

static int embedded_paths(lua_State *L) {
    lua_createtable(L, (int)embedded_count, 0);
    for (int i = 0; i < (int)embedded_count; i++) {
        lua_pushstring(L, embedded_scripts[i].path);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

int luaopen_core_embedded(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"read", embedded_read},
        {"bytecode", embedded_bytecode},
        {"paths", embedded_paths},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    lua_pushstring(L, &MARKED_VERSION[sizeof VERSION_MARK - 1]);
    lua_setfield(L, -2, "version");
    return 1;
}
