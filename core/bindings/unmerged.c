// Whether git is waiting for someone to resolve a file.
#include <lauxlib.h>
#include <lua.h>

#include "alloc.h"
#include "git/index.h"
#include "git/layout.h"

struct search {
    const char *path;
    bool found;
};

static void note_conflict(void *context, const struct index_entry *entry) {
    struct search *search = context;
    if (entry->unmerged && strcmp(entry->path, search->path) == 0) {
        search->found = true;
    }
}

static int unmerged_has(lua_State *L) {
    const char *workdir = luaL_checkstring(L, 1);
    struct search search = {.path = luaL_checkstring(L, 2)};
    struct layout layout;
    if (layout_find(&layout, workdir)) {
        char *index_file = alloc_format("%s/index", layout.own);
        index_read(index_file, layout.id_size, note_conflict, &search);
        free(index_file);
        layout_free(&layout);
    }
    lua_pushboolean(L, search.found);
    return 1;
}

int luaopen_core_unmerged(lua_State *L) {
    static const luaL_Reg functions[] = {{"has", unmerged_has}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
