// What git's index says of one file, or of many.
#include <lauxlib.h>
#include <lua.h>

#include "alloc.h"
#include "git/entries.h"
#include "git/layout.h"
#include "git/spelling.h"
#include "git/working_file.h"

static const char INDEX[] = "GitIndex";

struct search {
    char *path;
    bool unmerged, link;
};

static void note_entry(void *context, const struct index_entry *entry) {
    struct search *search = context;
    bool unmerged = entry->data.stage != 0;
    bool link = (index_field(&entry->data, INDEX_MODE) & MODE_TYPE) == MODE_LINK;
    if ((unmerged || link) && strcmp(entry->path, search->path) == 0) {
        search->unmerged |= unmerged;
        search->link |= link;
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

static int index_load(lua_State *L) {
    const char *workdir = luaL_checkstring(L, 1);
    struct entries *entries = lua_newuserdatauv(L, sizeof *entries, 0);
    *entries = (struct entries){0};
    luaL_setmetatable(L, INDEX);
    struct layout layout;
    bool loaded = layout_find(&layout, workdir) && entries_load(entries, &layout);
    layout_free(&layout);
    return loaded ? 1 : 0;
}

static void set_flag(lua_State *L, const char *key, bool value) {
    if (value) {
        lua_pushboolean(L, true);
        lua_setfield(L, -2, key);
    }
}

static void push_id(lua_State *L, const struct entries *entries, const struct named_entry *entry) {
    char id[ID_TEXT_SIZE];
    id_to_text(entry->data.id, entries->id_size, id);
    lua_pushstring(L, id);
}

// `first` is followed by the other sides of its conflict.
static void push_sides(lua_State *L, const struct entries *entries,
                       const struct named_entry *first) {
    lua_newtable(L);
    const struct named_entry *end = entries->items + entries->count;
    for (const struct named_entry *side = first; side < end && strcmp(side->path, first->path) == 0;
         side++) {
        push_id(L, entries, side);
        lua_rawseti(L, -2, side->data.stage);
    }
}

static int method_find(lua_State *L) {
    const struct entries *entries = luaL_checkudata(L, 1, INDEX);
    const struct named_entry *entry = entries_find(entries, luaL_checkstring(L, 2));
    if (!entry) {
        return 0;
    }
    lua_createtable(L, 0, 4);
    lua_pushstring(L, entry->path);
    lua_setfield(L, -2, "path");
    push_id(L, entries, entry);
    lua_setfield(L, -2, "id");
    lua_pushinteger(L, index_field(&entry->data, INDEX_MODE));
    lua_setfield(L, -2, "mode");
    set_flag(L, "intended", entry->data.intended);
    set_flag(L, "skipped", entry->data.skipped);
    if (entry->data.stage) {
        push_sides(L, entries, entry);
        lua_setfield(L, -2, "sides");
    }
    return 1;
}

static int method_holds(lua_State *L) {
    lua_pushboolean(L, entries_begin_with(luaL_checkudata(L, 1, INDEX), luaL_checkstring(L, 2)));
    return 1;
}

static int push_paths(lua_State *L, bool only_unfinished) {
    const struct entries *entries = luaL_checkudata(L, 1, INDEX);
    lua_newtable(L);
    lua_Integer count = 0;
    for (size_t i = 0; i < entries->count; i++) {
        const struct named_entry *entry = &entries->items[i];
        if (!only_unfinished || entry->data.stage || entry->data.intended) {
            lua_pushstring(L, entry->path);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

static int method_paths(lua_State *L) {
    return push_paths(L, false);
}

static int method_unfinished(lua_State *L) {
    return push_paths(L, true);
}

static int method_look(lua_State *L) {
    const struct entries *entries = luaL_checkudata(L, 1, INDEX);
    const char *path = luaL_checkstring(L, 2);
    const struct named_entry *entry = entries_find(entries, luaL_checkstring(L, 3));
    uv_stat_t info;
    uint32_t mode = working_file_mode(path, &info);
    if (!mode) {
        return 0;
    }
    lua_pushinteger(L, mode);
    lua_pushboolean(L, entry && entries_vouch_for(entries, entry, &info));
    return 2;
}

static int method_hash(lua_State *L) {
    const struct entries *entries = luaL_checkudata(L, 1, INDEX);
    struct working_ids ids;
    if (!working_file_hash(luaL_checkstring(L, 2), entries->id_size, &ids)) {
        return 0;
    }
    lua_pushstring(L, ids.as_it_is);
    lua_pushstring(L, ids.with_lf[0] ? ids.with_lf : NULL);
    lua_pushboolean(L, ids.binary);
    return 3;
}

static int method_close(lua_State *L) {
    entries_free(luaL_checkudata(L, 1, INDEX));
    return 0;
}

int luaopen_core_index(lua_State *L) {
    static const luaL_Reg methods[] = {{"find", method_find},
                                       {"holds", method_holds},
                                       {"paths", method_paths},
                                       {"unfinished", method_unfinished},
                                       {"look", method_look},
                                       {"hash", method_hash},
                                       {"close", method_close},
                                       {"__gc", method_close},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"is_unmerged", index_is_unmerged},
                                         {"is_link", index_is_link},
                                         {"load", index_load},
                                         {NULL, NULL}};
    luaL_newmetatable(L, INDEX);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
