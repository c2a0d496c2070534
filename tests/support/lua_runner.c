// watchkeep-lua SCRIPT [ARGUMENT…]: runs a script in the engine's own Lua, with the system's
// modules (busted among them) also within reach.
#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>

#include "bindings/all.h"
#include "runtime/runtime.h"

static const char RUN_SCRIPT[] =
    "package.cpath = ...\n"
    "table.insert(package.searchers, function(name)\n"
    "  local file, missing = package.searchpath(name, package.path)\n"
    "  return file and assert(loadfile(file)) or missing, file\n"
    "end)\n"
    "assert(xpcall(assert(loadfile(arg[0])), debug.traceback, table.unpack(arg)))\n";

int main(int argc, char **argv) {
    runtime_set_bindings(all_bindings);
    lua_State *L = runtime_open();
    if (argc < 2 || !L || luaL_loadstring(L, RUN_SCRIPT) != LUA_OK) {
        (void)fputs("usage: watchkeep-lua SCRIPT [ARGUMENT...]\n", stderr);
        return EXIT_FAILURE;
    }
    lua_createtable(L, argc, 0);
    for (int i = 0; i < argc; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i - 1);
    }
    lua_setglobal(L, "arg");
    lua_pushliteral(L, LUA_CPATH_DEFAULT);
    int status = lua_pcall(L, 1, 0, 0);
    if (status != LUA_OK) {
        (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    }
    lua_close(L);
    return status == LUA_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
