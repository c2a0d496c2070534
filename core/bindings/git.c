#include <lauxlib.h>
#include <lua.h>
#include <string.h>

#include "git/repo.h"

static const char REPOSITORY[] = "GitRepository";

static git_repository *check_open(lua_State *L) {
    git_repository **repository = luaL_checkudata(L, 1, REPOSITORY);
    luaL_argcheck(L, *repository, 1, "the repository is closed");
    return *repository;
}

static int push_failure(lua_State *L, int error) {
    lua_pushnil(L);
    lua_pushstring(L, repo_error());
    lua_pushstring(L, error == GIT_ENOTFOUND ? "ENOENT" : "ENOTSUP");
    return 3;
}

static void set_unless_empty(lua_State *L, const char *key, const char *value) {
    if (value && *value) {
        lua_pushstring(L, value);
        lua_setfield(L, -2, key);
    }
}

static int method_workdir(lua_State *L) {
    const char *workdir = git_repository_workdir(check_open(L));
    size_t length = strlen(workdir);
    lua_pushlstring(L, workdir, length > 1 ? length - 1 : length);
    return 1;
}

static int method_head(lua_State *L) {
    struct repo_head head;
    int error = repo_head(check_open(L), &head);
    if (error) {
        return push_failure(L, error);
    }
    lua_createtable(L, 0, 3);
    set_unless_empty(L, "branch", head.branch);
    set_unless_empty(L, "commit", head.commit);
    set_unless_empty(L, "operation", head.operation);
    return 1;
}

static int method_file_at_head(lua_State *L) {
    git_blob *blob = NULL;
    int error = repo_file_at_head(check_open(L), luaL_checkstring(L, 2), &blob);
    if (error) {
        return push_failure(L, error);
    }
    lua_pushlstring(L, git_blob_rawcontent(blob), git_blob_rawsize(blob));
    git_blob_free(blob);
    return 1;
}

// The set of ids seen and the list of contents are on top of the stack.
static void append_if_new(void *context, const git_blob *blob) {
    lua_State *L = context;
    const char *id = git_oid_tostr_s(git_blob_id(blob));
    if (lua_getfield(L, -2, id) == LUA_TNIL) {
        lua_pushboolean(L, 1);
        lua_setfield(L, -4, id);
        lua_pushlstring(L, git_blob_rawcontent(blob), git_blob_rawsize(blob));
        lua_rawseti(L, -3, (lua_Integer)lua_rawlen(L, -3) + 1);
    }
    lua_pop(L, 1);
}

static int method_file_versions(lua_State *L) {
    git_repository *repository = check_open(L);
    const char *path = luaL_checkstring(L, 2);
    lua_Integer limit = luaL_checkinteger(L, 3);
    luaL_argcheck(L, limit >= 0, 3, "must not be negative");
    lua_newtable(L);
    lua_newtable(L);
    int error = repo_file_versions(repository, path, (size_t)limit, append_if_new, L);
    return error ? push_failure(L, error) : 1;
}

static int method_close(lua_State *L) {
    git_repository **repository = luaL_checkudata(L, 1, REPOSITORY);
    git_repository_free(*repository);
    *repository = NULL;
    return 0;
}

static int open_repository(lua_State *L) {
    const char *directory = luaL_checkstring(L, 1);
    git_repository **repository = lua_newuserdatauv(L, sizeof(git_repository *), 0);
    *repository = NULL;
    luaL_setmetatable(L, REPOSITORY);
    int error = repo_open(repository, directory);
    return error ? push_failure(L, error) : 1;
}

static int diff_texts(lua_State *L) {
    size_t old_length = 0;
    size_t new_length = 0;
    const char *old_text = luaL_checklstring(L, 1, &old_length);
    const char *new_text = luaL_checklstring(L, 2, &new_length);
    lua_Integer context = luaL_optinteger(L, 3, 3);
    luaL_argcheck(L, context >= 0 && context <= UINT16_MAX, 3, "out of range");
    lua_createtable(L, 0, 4);
    struct repo_diff diff;
    int error = repo_diff(old_text, old_length, new_text, new_length, (unsigned)context, &diff);
    lua_pushlstring(L, diff.hunks, diff.length);
    git_buf_dispose(&diff.buffer);
    if (error) {
        return push_failure(L, error);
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

int luaopen_core_git(lua_State *L) {
    static const luaL_Reg methods[] = {{"workdir", method_workdir},
                                       {"head", method_head},
                                       {"file_at_head", method_file_at_head},
                                       {"file_versions", method_file_versions},
                                       {"close", method_close},
                                       {"__close", method_close},
                                       {"__gc", method_close},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"open", open_repository}, {"diff", diff_texts}, {NULL, NULL}};
    luaL_newmetatable(L, REPOSITORY);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
