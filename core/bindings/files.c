#include "files.h"

#include <lauxlib.h>
#include <string.h>

#include "descriptor.h"
#include "os/file.h"
#include "os/private.h"
#include "retry.h"
#include "runtime/results.h"

static const char *check_path(lua_State *L, int index) {
    size_t size = 0;
    const char *path = luaL_checklstring(L, index, &size);
    luaL_argcheck(L, strlen(path) == size, index, "a path cannot hold a NUL");
    return path;
}

static int flag_if_set(lua_State *L, const char *option, int flag) {
    lua_getfield(L, 3, option);
    int set = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return set ? flag : 0;
}

// Takes the results of a call, and adds to the message among them.
static int with_note(lua_State *L, int error, int results) {
    if (error) {
        lua_pushfstring(L, "%s%s", lua_tostring(L, -2), file_error_note(error));
        lua_replace(L, -3);
    }
    return results;
}

static int write_with(lua_State *L, int (*writer)(const char *, const void *, size_t, int)) {
    const char *path = check_path(L, 1);
    size_t size = 0;
    const char *data = luaL_checklstring(L, 2, &size);
    int flags = 0;
    if (!lua_isnoneornil(L, 3)) {
        luaL_checktype(L, 3, LUA_TTABLE);
        flags = flag_if_set(L, "private", FILE_PRIVATE) |
                flag_if_set(L, "unsynced", FILE_UNSYNCED) | flag_if_set(L, "shared", FILE_SHARED);
    }
    int error = writer(path, data, size, flags);
    return with_note(L, error, results_from_error(L, error, path));
}

static int files_replace(lua_State *L) {
    return write_with(L, file_replace);
}

static int files_append(lua_State *L) {
    return write_with(L, file_append);
}

static int files_sync_parent(lua_State *L) {
    const char *path = check_path(L, 1);
    return results_from_error(L, file_sync_parent(path), path);
}

// In the words of luv, whose calls these stand in for.
static int push_as_luv(lua_State *L, int error, const char *subject) {
    if (!error) {
        lua_pushboolean(L, 1);
        return 1;
    }
    lua_pushnil(L);
    lua_pushfstring(L, "%s: %s: %s", uv_err_name(error), uv_strerror(error), subject);
    lua_pushstring(L, uv_err_name(error));
    return with_note(L, error, 3);
}

static int files_rename(lua_State *L) {
    const char *from = check_path(L, 1);
    const char *to = check_path(L, 2);
    return push_as_luv(L, file_rename(from, to), lua_pushfstring(L, "%s -> %s", from, to));
}

static int files_unlink(lua_State *L) {
    const char *path = check_path(L, 1);
    return push_as_luv(L, file_unlink(path), path);
}

static int files_rmdir(lua_State *L) {
    const char *path = check_path(L, 1);
    return push_as_luv(L, file_remove_folder(path), path);
}

static int files_mkdir(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    if (lua_toboolean(L, 2)) {
        return push_as_luv(L, private_make_folder(path), path);
    }
    uv_fs_t request;
    int error = uv_fs_mkdir(NULL, &request, path, 0777, NULL);
    uv_fs_req_cleanup(&request);
    return push_as_luv(L, error, path);
}

static int files_access(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    const char *letters = luaL_checkstring(L, 2);
    int rights = (strchr(letters, 'R') ? R_OK : 0) | (strchr(letters, 'W') ? W_OK : 0) |
                 (strchr(letters, 'X') ? X_OK : 0);
    return push_as_luv(L, file_check_access(path, rights), path);
}

static int files_restrict(lua_State *L) {
    const char *path = check_path(L, 1);
    return push_as_luv(L, private_restrict(path), path);
}

static int files_is_exposed(lua_State *L) {
    lua_pushboolean(L, private_is_exposed(check_path(L, 1)));
    return 1;
}

static int files_copy_access_list(lua_State *L) {
    private_copy_list(check_path(L, 1), check_path(L, 2));
    return 0;
}

static int push_opened(lua_State *L, uv_file file, const char *path) {
    if (file < 0) {
        return push_as_luv(L, file, path);
    }
    lua_pushinteger(L, file);
    return 1;
}

static int files_open_to_read(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    int flags = UV_FS_O_RDONLY | UV_FS_O_NONBLOCK;
    return push_opened(L, descriptor_open(path, flags, 0, RETRY_BRIEF_MS), path);
}

static int files_open(lua_State *L) {
    static const char *const NAMES[] = {"r", "r+", "a+", "wx", NULL};
    static const int FLAGS[] = {UV_FS_O_RDONLY, UV_FS_O_RDWR,
                                UV_FS_O_RDWR | UV_FS_O_APPEND | UV_FS_O_CREAT,
                                UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL};
    const char *path = check_path(L, 1);
    int flags = FLAGS[luaL_checkoption(L, 2, NULL, NAMES)];
    uv_file file = descriptor_open(path, flags, DESCRIPTOR_OWNER_ONLY, RETRY_PATIENT_MS);
    return push_opened(L, file, path);
}

int luaopen_core_files(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"replace", files_replace},
        {"append", files_append},
        {"sync_parent", files_sync_parent},
        {"rename", files_rename},
        {"unlink", files_unlink},
        {"rmdir", files_rmdir},
        {"mkdir", files_mkdir},
        {"access", files_access},
        {"restrict", files_restrict},
        {"is_exposed", files_is_exposed},
        {"copy_access_list", files_copy_access_list},
        {"open", files_open},
        {"open_to_read", files_open_to_read},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
