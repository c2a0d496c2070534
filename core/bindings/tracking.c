// What git makes of one path, for callers that have no watcher.
#include <lauxlib.h>
#include <lua.h>
#include <string.h>

#include "alloc.h"
#include "git/scope.h"
#include "os/path.h"

// The .gitignore of a directory, and those of the directories above it.
struct rule_chain {
    struct ignore_rules *rules;
    struct rule_chain *above;
};

// `length` is that of the directory's name at the start of `path`.
static struct rule_chain *add_directory(struct rule_chain *above, const char *path, size_t length) {
    char *file = alloc_format("%.*s/.gitignore", (int)length, path);
    struct rule_chain *chain = alloc_zeroed(sizeof *chain);
    *chain = (struct rule_chain){ignore_load(file, length), above};
    free(file);
    return chain;
}

static void free_chain(struct rule_chain *chain) {
    while (chain) {
        struct rule_chain *above = chain->above;
        ignore_free(chain->rules);
        free(chain);
        chain = above;
    }
}

static bool rules_exclude(const struct scope *top, const struct rule_chain *chain,
                          const struct ignore_query *query) {
    for (; chain; chain = chain->above) {
        enum ignore_verdict verdict = ignore_match(chain->rules, query);
        if (verdict != IGNORE_UNDECIDED) {
            return verdict == IGNORE_EXCLUDED;
        }
    }
    return scope_match(top, query) == IGNORE_EXCLUDED;
}

// Goes down from the top, since no rule can bring back what lies in an excluded directory.
static bool is_excluded(const struct scope *top, const char *path, bool is_directory) {
    struct rule_chain *chain = NULL;
    bool excluded = false;
    for (size_t end = top->workdir_length; path[end] && !excluded;) {
        chain = add_directory(chain, path, end);
        end += 1 + strcspn(path + end + 1, "/");
        char *reached = alloc_format("%.*s", (int)end, path);
        struct ignore_query query = {reached, is_directory || path[end] == '/',
                                     top->spelling.fold_case, top->spelling.precompose};
        excluded = rules_exclude(top, chain, &query);
        free(reached);
    }
    free_chain(chain);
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

int luaopen_core_tracking(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"status", tracking_status}, {"excludes", tracking_excludes}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
