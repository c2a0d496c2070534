// What git makes of a path, for callers that have no watcher.
#include <lauxlib.h>
#include <lua.h>
#include <string.h>

#include "alloc.h"
#include "git/exclusion.h"
#include "os/path.h"

static bool is_excluded(const struct scope *top, const char *path, bool is_directory) {
    struct exclusion exclusion = {.top = top};
    bool excluded = exclusion_applies(&exclusion, path, is_directory);
    exclusion_free(&exclusion);
    return excluded;
}

// Opens the scope of the working tree's top, which holds no .gitignore file.
static void open_top(struct scope *scope, const char *directory) {
    scope_open(scope, directory);
    if (scope->open && scope->workdir_length > path_volume_length(directory) &&
        scope->workdir_length < strlen(directory)) {
        char *top = alloc_format("%.*s", (int)scope->workdir_length, directory);
        scope_close(scope);
        scope_open(scope, top);
        free(top);
    }
}

// Pushes the directory without the slash that a top folder ends in, and returns it.
static const char *push_stem(lua_State *L, const char *directory) {
    return lua_pushlstring(L, directory, strlen(directory) - path_is_top(directory));
}

static int tracking_status(lua_State *L) {
    const char *directory = luaL_checkstring(L, 1);
    const char *relative = luaL_checkstring(L, 2);
    bool is_directory = lua_toboolean(L, 3);
    const char *path = lua_pushfstring(L, "%s/%s", push_stem(L, directory), relative);

    struct scope top;
    open_top(&top, directory);
    if (!top.open) {
        lua_pushnil(L);
        lua_pushstring(L, top.error ? top.error : "not in a git repository");
        lua_pushstring(L, top.error ? "ENOTSUP" : "ENOENT");
        scope_close(&top);
        return 3;
    }
    top.tracked = tracked_load(top.index_file, top.id_size, top.spelling.fold_case);
    bool tracked = scope_tracks(&top, path);
    bool ignored = !tracked && is_excluded(&top, path, is_directory);
    size_t workdir_length = top.workdir_length;
    scope_close(&top);

    lua_createtable(L, 0, 3);
    lua_pushboolean(L, tracked);
    lua_setfield(L, -2, "tracked");
    lua_pushboolean(L, ignored);
    lua_setfield(L, -2, "ignored");
    bool is_top = workdir_length == path_volume_length(path);
    lua_pushlstring(L, path, workdir_length + is_top);
    lua_setfield(L, -2, "workdir");
    return 1;
}

static int tracking_excludes(lua_State *L) {
    const char *directory = luaL_checkstring(L, 1);
    const char *relative = luaL_checkstring(L, 2);
    bool is_directory = lua_toboolean(L, 3);
    const char *top = push_stem(L, directory);
    const char *path = lua_pushfstring(L, "%s/%s", top, relative);
    struct scope no_repository = {.workdir_length = strlen(top)};
    lua_pushboolean(L, is_excluded(&no_repository, path, is_directory));
    return 1;
}

// Stack: the working tree, the paths, more rules, whether those are the only ones.
static int tracking_excluded(lua_State *L) {
    const char *workdir = luaL_checkstring(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    const char *more_rules = luaL_optstring(L, 3, "");
    bool only_those = lua_toboolean(L, 4);
    const char *stem = push_stem(L, workdir);
    lua_newtable(L);

    struct scope top;
    scope_open(&top, stem);
    top.workdir_length = strlen(stem);
    struct exclusion exclusion = {&top, ignore_parse(more_rules, top.workdir_length), only_those,
                                  NULL, NULL};
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) == LUA_TSTRING; i++) {
        char *path = alloc_format("%s/%s", stem, lua_tostring(L, -1));
        char *last = path + strlen(path) - 1;
        bool is_directory = *last == '/';
        if (is_directory) {
            *last = '\0';
        }
        bool excluded = exclusion_applies(&exclusion, path, is_directory);
        free(path);
        lua_pushboolean(L, excluded);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
    exclusion_free(&exclusion);
    scope_close(&top);
    return 1;
}

int luaopen_core_tracking(lua_State *L) {
    static const luaL_Reg functions[] = {{"status", tracking_status},
                                         {"excludes", tracking_excludes},
                                         {"excluded", tracking_excluded},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
