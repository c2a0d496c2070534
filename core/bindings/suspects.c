#include "git/suspects.h"

#include <lauxlib.h>
#include <lua.h>

// The list is on top of the stack.
static void append_name(void *context, const char *name) {
    lua_State *L = context;
    lua_pushstring(L, name);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

// Stack: the repository, its index, the folders, HEAD's tree, the most untracked files.
static int suspects_list(lua_State *L) {
    struct suspects suspects = {.repo = luaL_checkudata(L, 1, "GitRepository"),
                                .entries = luaL_checkudata(L, 2, "GitIndex"),
                                .visit = append_name,
                                .context = L};
    luaL_argcheck(L, suspects.repo->layout.workdir, 1, "the repository is closed");
    luaL_checktype(L, 3, LUA_TTABLE);
    const char *tree = luaL_optstring(L, 4, NULL);
    lua_Integer most_untracked = luaL_checkinteger(L, 5);

    size_t count = lua_rawlen(L, 3);
    const char **folders = (const char **)lua_newuserdatauv(L, (count + 1) * sizeof *folders, 0);
    for (size_t i = 0; i < count; i++) {
        luaL_argcheck(L, lua_rawgeti(L, 3, (lua_Integer)i + 1) == LUA_TSTRING, 3, "not strings");
        folders[i] = lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    folders[count] = NULL;
    suspects.folders = folders;

    lua_newtable(L);
    suspects_visit_touched(&suspects);
    if (tree) {
        suspects_visit_staged(&suspects, tree);
    }
    if (most_untracked > 0) {
        suspects_visit_untracked(&suspects, (size_t)most_untracked);
    }
    return 1;
}

int luaopen_core_suspects(lua_State *L) {
    static const luaL_Reg functions[] = {{"list", suspects_list}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
