// What git's index says of one file.
#include <lauxlib.h>
#include <lua.h>

#include "alloc.h"
#include "git/index.h"
#include "git/layout.h"
#include "git/spelling.h"

struct search {
    char *path;
    bool unmerged, link;
};

static void note_entry(void *context, const struct index_entry *entry) {
    struct search *search = context;
    if ((entry->unmerged || entry->link) && strcmp(entry->path, search->path) == 0) {
        search->unmerged |= entry->unmerged;
        search->link |= entry->link;
    }
}

// Stack: the working tree, the path.
static struct search look_up(lua_State *L) {
    const char *workdir = luaL_checkstring(L, 1);
    const char *path = luaL_checkstring(L, 2);
    struct search search = {0};
    struct layout layout;
    if (layout_find(&layout, workdir)) {
        search.path = spelling_in_git(&layout, path);
        char *index_file = alloc_format("%s/index", layout.own);
        index_read(index_file, layout.id_size, note_entry, &search);
        free(index_file);
        free(search.path);
        search.path = NULL;
        layout_free(&layout);
    }
    return search;
}

static int index_is_unmerged(lua_State *L) {
    lua_pushboolean(L, look_up(L).unmerged);
    return 1;
}

static int index_is_link(lua_State *L) {
    lua_pushboolean(L, look_up(L).link);
    return 1;
}

int luaopen_core_index(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"is_unmerged", index_is_unmerged}, {"is_link", index_is_link}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
