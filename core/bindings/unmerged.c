// Whether git is waiting for someone to resolve a file.
#include <git2.h>
#include <lauxlib.h>
#include <lua.h>

#include "alloc.h"
#include "git/layout.h"
#include "git/library.h"

enum {
    FIRST_CONFLICT_STAGE = 1,
    LAST_CONFLICT_STAGE = 3
};

static bool index_has_conflict(const char *index_file, const char *path) {
    library_start();
    git_index *index = NULL;
    if (git_index_open(&index, index_file) != 0) {
        return false;
    }
    bool found = false;
    for (int stage = FIRST_CONFLICT_STAGE; stage <= LAST_CONFLICT_STAGE && !found; stage++) {
        found = git_index_get_bypath(index, path, stage) != NULL;
    }
    git_index_free(index);
    return found;
}

static int unmerged_has(lua_State *L) {
    const char *workdir = luaL_checkstring(L, 1);
    const char *path = luaL_checkstring(L, 2);
    struct layout layout = {0};
    bool found = false;
    if (layout_find(&layout, workdir)) {
        char *index_file = alloc_format("%s/index", layout.own);
        found = index_has_conflict(index_file, path);
        free(index_file);
    }
    layout_free(&layout);
    lua_pushboolean(L, found);
    return 1;
}

int luaopen_core_unmerged(lua_State *L) {
    static const luaL_Reg functions[] = {{"has", unmerged_has}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
