#include <lauxlib.h>
#include <lua.h>
#include <stdlib.h>
#include <string.h>

#include "git/commit.h"
#include "git/config.h"
#include "git/diff.h"
#include "git/glob.h"
#include "git/library.h"
#include "git/refs.h"
#include "git/repo.h"
#include "git/variables.h"
#include "os/path.h"
#include "runtime/words.h"

static const char REPOSITORY[] = "GitRepository";

static struct repo *check_open(lua_State *L) {
    struct repo *repo = luaL_checkudata(L, 1, REPOSITORY);
    luaL_argcheck(L, repo->layout.workdir, 1, "the repository is closed");
    return repo;
}

static int push_failure(lua_State *L, enum lookup result, const char *problem) {
    lua_pushnil(L);
    lua_pushstring(L, problem);
    lua_pushstring(L, result == LOOKUP_ABSENT ? "ENOENT" : "ENOTSUP");
    return 3;
}

static void set_unless_empty(lua_State *L, const char *key, const char *value) {
    if (value && *value) {
        lua_pushstring(L, value);
        lua_setfield(L, -2, key);
    }
}

static int method_workdir(lua_State *L) {
    const char *workdir = check_open(L)->layout.workdir;
    bool is_top = !workdir[path_volume_length(workdir)];
    lua_pushfstring(L, "%s%s", workdir, is_top ? "/" : "");
    return 1;
}

static int method_head(lua_State *L) {
    struct repo *repo = check_open(L);
    struct repo_head head;
    enum lookup result = repo_head(repo, &head);
    if (result != LOOKUP_FOUND) {
        return push_failure(L, result, repo->problem);
    }
    lua_createtable(L, 0, 3);
    set_unless_empty(L, "branch", head.branch);
    set_unless_empty(L, "commit", head.commit);
    set_unless_empty(L, "operation", head.operation);
    return 1;
}

static int method_file_at_head(lua_State *L) {
    struct repo *repo = check_open(L);
    struct blob blob;
    enum lookup result = repo_file_at_head(repo, luaL_checkstring(L, 2), &blob);
    if (result != LOOKUP_FOUND) {
        return push_failure(L, result, repo->problem);
    }
    lua_pushlstring(L, blob.content, blob.size);
    free(blob.content);
    return 1;
}

// The set of ids seen and the list of contents are on top of the stack.
static void append_if_new(void *context, const struct blob *blob) {
    lua_State *L = context;
    if (lua_getfield(L, -2, blob->id) == LUA_TNIL) {
        lua_pushboolean(L, 1);
        lua_setfield(L, -4, blob->id);
        lua_pushlstring(L, blob->content, blob->size);
        lua_rawseti(L, -3, (lua_Integer)lua_rawlen(L, -3) + 1);
    }
    lua_pop(L, 1);
}

static int method_file_versions(lua_State *L) {
    struct repo *repo = check_open(L);
    const char *path = luaL_checkstring(L, 2);
    lua_Integer limit = luaL_checkinteger(L, 3);
    luaL_argcheck(L, limit >= 0, 3, "must not be negative");
    lua_newtable(L);
    lua_newtable(L);
    enum lookup result = repo_file_versions(repo, path, (size_t)limit, append_if_new, L);
    return result == LOOKUP_FOUND ? 1 : push_failure(L, result, repo->problem);
}

static int method_folders(lua_State *L) {
    const struct layout *layout = &check_open(L)->layout;
    lua_pushstring(L, layout->own);
    lua_pushstring(L, layout->common);
    return 2;
}

static int method_commit(lua_State *L) {
    struct repo *repo = check_open(L);
    struct commit commit;
    if (!commit_read(&repo->objects, &repo->layout, luaL_checkstring(L, 2), &commit)) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 2);
    lua_pushstring(L, commit.author);
    lua_setfield(L, -2, "author");
    lua_pushstring(L, commit.subject);
    lua_setfield(L, -2, "subject");
    return 1;
}

static int method_object(lua_State *L) {
    struct repo *repo = check_open(L);
    struct blob blob;
    enum lookup result =
        objects_read(&repo->objects, &repo->layout, luaL_checkstring(L, 2), OBJECTS_LARGEST, &blob);
    if (result != LOOKUP_FOUND) {
        return push_failure(L, result, repo->objects.problem);
    }
    lua_pushlstring(L, blob.content, blob.size);
    free(blob.content);
    lua_pushstring(L, blob.type);
    lua_pushstring(L, blob.id);
    return 3;
}

static int method_tree(lua_State *L) {
    struct repo *repo = check_open(L);
    size_t id_size = repo->layout.id_size;
    struct blob tree;
    enum lookup result =
        objects_read(&repo->objects, &repo->layout, luaL_checkstring(L, 2), OBJECTS_LARGEST, &tree);
    if (result != LOOKUP_FOUND) {
        return push_failure(L, result, repo->objects.problem);
    }
    lua_newtable(L);
    struct tree_item item;
    for (size_t at = 0; objects_next_item(&tree, id_size, &at, &item);) {
        char id[ID_TEXT_SIZE];
        id_to_text(item.id, id_size, id);
        lua_pushfstring(L, "%I %s", (lua_Integer)item.mode, id);
        lua_setfield(L, -2, item.name);
    }
    free(tree.content);
    return 1;
}

static int method_ref(lua_State *L) {
    struct repo *repo = check_open(L);
    const char *name = luaL_checkstring(L, 2);
    struct ref ref;
    struct inputs unused = {0};
    enum lookup result = refs_read(&repo->layout, name, &ref, &unused);
    inputs_free(&unused);
    if (result != LOOKUP_FOUND) {
        return 0;
    }
    lua_pushstring(L, ref.id[0] ? ref.id : NULL);
    lua_pushstring(L, ref.target[0] ? ref.target : NULL);
    return 2;
}

static int method_config(lua_State *L) {
    struct inputs unused = {0};
    struct config config = config_load(&check_open(L)->layout, &unused);
    inputs_free(&unused);
    lua_newtable(L);
    for (size_t i = 0; i < config.count; i++) {
        lua_pushstring(L, config.entries[i].value ? config.entries[i].value : "true");
        lua_setfield(L, -2, config.entries[i].key);
    }
    config_free(&config);
    return 1;
}

static int method_close(lua_State *L) {
    repo_close(luaL_checkudata(L, 1, REPOSITORY));
    return 0;
}

static int open_repository(lua_State *L) {
    const char *directory = luaL_checkstring(L, 1);
    struct repo *repo = lua_newuserdatauv(L, sizeof *repo, 0);
    enum lookup result = repo_open(repo, directory);
    luaL_setmetatable(L, REPOSITORY);
    return result == LOOKUP_FOUND ? 1 : push_failure(L, result, repo->problem);
}

static int compare_texts(lua_State *L) {
    size_t old_length = 0;
    size_t new_length = 0;
    const char *old_text = luaL_checklstring(L, 1, &old_length);
    const char *new_text = luaL_checklstring(L, 2, &new_length);
    lua_Integer context = luaL_optinteger(L, 3, 3);
    luaL_argcheck(L, context >= 0 && context <= UINT16_MAX, 3, "out of range");
    lua_createtable(L, 0, 4);
    struct diff diff;
    int error = diff_texts(old_text, old_length, new_text, new_length, (unsigned)context, &diff);
    lua_pushlstring(L, diff.hunks, diff.length);
    git_buf_dispose(&diff.buffer);
    if (error) {
        return push_failure(L, LOOKUP_FAILED, library_error());
    }
    lua_setfield(L, -2, "text");
    lua_pushinteger(L, (lua_Integer)diff.added);
    lua_setfield(L, -2, "added");
    lua_pushinteger(L, (lua_Integer)diff.removed);
    lua_setfield(L, -2, "removed");
    lua_pushboolean(L, diff.binary);
    lua_setfield(L, -2, "binary");
    return 1;
}

static int match_glob(lua_State *L) {
    lua_pushboolean(
        L, glob_matches(luaL_checkstring(L, 1), luaL_checkstring(L, 2), lua_toboolean(L, 3)));
    return 1;
}

static int user_file(lua_State *L) {
    char *path = config_user_file(luaL_checkstring(L, 1));
    lua_pushstring(L, path);
    free(path);
    return 1;
}

static int use_variables(lua_State *L) {
    const char *directory = luaL_checkstring(L, 1);
    char **variables = words_check(L, 2);
    struct layout layout = {0};
    if (layout_find(&layout, directory)) {
        variables_assign(layout.top, variables);
        layout_free(&layout);
    } else { // It may become a repository later.
        variables_assign(directory, variables);
    }
    return 0;
}

int luaopen_core_git(lua_State *L) {
    static const luaL_Reg methods[] = {{"workdir", method_workdir},
                                       {"head", method_head},
                                       {"file_at_head", method_file_at_head},
                                       {"file_versions", method_file_versions},
                                       {"folders", method_folders},
                                       {"commit", method_commit},
                                       {"object", method_object},
                                       {"tree", method_tree},
                                       {"ref", method_ref},
                                       {"config", method_config},
                                       {"close", method_close},
                                       {"__close", method_close},
                                       {"__gc", method_close},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"open", open_repository},        {"diff", compare_texts},
                                         {"matches", match_glob},          {"user_file", user_file},
                                         {"use_variables", use_variables}, {NULL, NULL}};
    luaL_newmetatable(L, REPOSITORY);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
