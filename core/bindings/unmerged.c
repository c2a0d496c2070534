// Whether git is waiting for someone to resolve a file.
#include <lauxlib.h>
#include <lua.h>

#include "git/repo.h"

enum {
    FIRST_CONFLICT_STAGE = 1,
    LAST_CONFLICT_STAGE = 3
};

static int unmerged_has(lua_State *L) {
    const char *workdir = luaL_checkstring(L, 1);
    const char *path = luaL_checkstring(L, 2);
    git_repository *repository = NULL;
    git_index *index = NULL;
    bool found = false;
    if (repo_open(&repository, workdir) == 0 && git_repository_index(&index, repository) == 0) {
        for (int stage = FIRST_CONFLICT_STAGE; stage <= LAST_CONFLICT_STAGE && !found; stage++) {
            found = git_index_get_bypath(index, path, stage) != NULL;
        }
    }
    git_index_free(index);
    git_repository_free(repository);
    lua_pushboolean(L, found);
    return 1;
}

int luaopen_core_unmerged(lua_State *L) {
    static const luaL_Reg functions[] = {{"has", unmerged_has}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
