#include <lauxlib.h>
#include <lua.h>
#include <luv/luv.h>

#include "os/notify.h"
#include "runtime/results.h"
#include "runtime/runtime.h"
#include "watch/watcher.h"

static const char WATCHER[] = "Watcher";

enum {
    GROUP_SPAN_NS = 1000000
};

// The user values of a Watcher.
enum {
    ON_CHANGE = 1,
    CALLBACKS_BY_TICKET
};

struct handle {
    struct watcher *watcher; // NULL once closed.
    lua_State *main_thread;
    int pin; // Keeps the userdata in the registry while it is open.
    uint64_t forgotten;
};

static struct handle *check_open(lua_State *L) {
    struct handle *handle = luaL_checkudata(L, 1, WATCHER);
    luaL_argcheck(L, handle->watcher, 1, "the watcher is closed");
    return handle;
}

static uint64_t check_revision(lua_State *L, const struct handle *handle) {
    lua_Integer revision = luaL_checkinteger(L, 2);
    uint64_t latest = watcher_journal(handle->watcher)->sealed;
    luaL_argcheck(L, revision >= 0 && (uint64_t)revision <= latest, 2, "no such revision");
    return (uint64_t)revision;
}

static int push_revision(lua_State *L, const struct handle *handle) {
    lua_pushinteger(L, (lua_Integer)journal_seal(watcher_journal(handle->watcher)));
    return 1;
}

static void on_synced(void *context, uint64_t ticket) {
    struct handle *handle = context;
    lua_State *L = handle->main_thread;
    int top = lua_gettop(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, handle->pin);
    lua_getiuservalue(L, -1, CALLBACKS_BY_TICKET);
    if (lua_rawgeti(L, -1, (lua_Integer)ticket) == LUA_TFUNCTION) {
        lua_pushnil(L);
        lua_rawseti(L, -3, (lua_Integer)ticket);
        runtime_callback(L, push_revision(L, handle));
    }
    lua_settop(L, top);
}

static void on_change(void *context) {
    struct handle *handle = context;
    lua_State *L = handle->main_thread;
    int top = lua_gettop(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, handle->pin);
    if (lua_getiuservalue(L, -1, ON_CHANGE) == LUA_TFUNCTION) {
        runtime_callback(L, 0);
    }
    lua_settop(L, top);
}

static int method_sync(lua_State *L) {
    struct handle *handle = check_open(L);
    lua_settop(L, 2);
    luaL_argexpected(L, lua_isnil(L, 2) || lua_isfunction(L, 2), 2, "function");
    uint64_t ticket = watcher_sync(handle->watcher);
    if (!ticket) {
        return push_revision(L, handle);
    }
    lua_getiuservalue(L, 1, CALLBACKS_BY_TICKET);
    lua_pushvalue(L, 2);
    lua_rawseti(L, -2, (lua_Integer)ticket);
    lua_pushnil(L);
    return 1;
}

static int method_revision(lua_State *L) {
    return push_revision(L, check_open(L));
}

static void set_string(lua_State *L, const char *key, const char *value) {
    lua_pushstring(L, value);
    lua_setfield(L, -2, key);
}

static void set_integer(lua_State *L, const char *key, uint64_t value) {
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, -2, key);
}

// While it collects, the stack ends with the list of groups and the paths of the last group.
struct collector {
    lua_State *L;
    const struct watcher *watcher;
    lua_Integer groups, paths;
    const struct change *latest; // The first of the last group.
    enum change_action action;   // That group's.
};

static void start_group(struct collector *collector, const struct change *change,
                        enum change_action action) {
    static const char *const actions[] = {
        [CHANGE_CREATED] = "created", [CHANGE_MODIFIED] = "modified", [CHANGE_DELETED] = "deleted"};
    lua_State *L = collector->L;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_createtable(L, 0, 4);
    set_string(L, "action", actions[action]);
    set_integer(L, "revision", change->revision);
    lua_pushnumber(L, (lua_Number)change->at / 1e6);
    lua_setfield(L, -2, "at");
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "paths");
    lua_rawseti(L, -3, ++collector->groups);
    collector->paths = 0;
    collector->latest = change;
    collector->action = action;
}

static void collect(void *context, const struct change *change, enum change_action action) {
    struct collector *collector = context;
    const struct change *latest = collector->latest;
    if (!latest || action != collector->action || change->revision != latest->revision ||
        latest->at - change->at > GROUP_SPAN_NS) {
        start_group(collector, change, action);
    }
    char path[TREE_PATH_SIZE];
    lua_pushstring(collector->L, watcher_relative_path(collector->watcher, change->node, path));
    lua_rawseti(collector->L, -2, ++collector->paths);
}

static int method_since(lua_State *L) {
    struct handle *handle = check_open(L);
    uint64_t revision = check_revision(L, handle);
    luaL_argcheck(L, revision >= handle->forgotten, 2, "that revision was forgotten");
    struct collector collector = {.L = L, .watcher = handle->watcher};
    lua_newtable(L);
    lua_pushnil(L);
    journal_since(watcher_journal(handle->watcher), revision, collect, &collector);
    lua_pop(L, 1);
    return 1;
}

static int method_forget(lua_State *L) {
    struct handle *handle = check_open(L);
    uint64_t revision = check_revision(L, handle);
    if (revision > handle->forgotten) {
        handle->forgotten = revision;
        watcher_forget(handle->watcher, revision);
    }
    return 0;
}

static int method_ignores(lua_State *L) {
    lua_pushboolean(L, watcher_ignores(check_open(L)->watcher, luaL_checkstring(L, 2)));
    return 1;
}

static int method_unnoticed(lua_State *L) {
    uint64_t version = 0;
    if (watcher_unnoticed(check_open(L)->watcher, luaL_checkstring(L, 2), &version)) {
        lua_pushinteger(L, (lua_Integer)version);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

static int method_covers(lua_State *L) {
    const struct watcher *watcher = check_open(L)->watcher;
    uint64_t revision = (uint64_t)luaL_checkinteger(L, 4);
    lua_pushboolean(
        L, watcher_covers(watcher, luaL_checkstring(L, 2), luaL_checkstring(L, 3), revision));
    return 1;
}

static int method_lapses(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)watcher_lapses(check_open(L)->watcher));
    return 1;
}

static int method_doubt_events(lua_State *L) {
    size_t known = (size_t)luaL_checkinteger(L, 2);
    watcher_doubt_events(check_open(L)->watcher, known, lua_toboolean(L, 3));
    return 0;
}

static int method_status(lua_State *L) {
    struct watcher *watcher = check_open(L)->watcher;
    struct watcher_status status = watcher_status(watcher);
    lua_createtable(L, 0, 13);
    set_string(L, "state", status.state);
    set_string(L, "backend", status.backend);
    set_string(L, "scan_reason", status.scan_reason);
    set_string(L, "git_error", status.git_error);
    set_integer(L, "files", status.files);
    set_integer(L, "directories", status.directories);
    set_integer(L, "watches", status.watches);
    set_integer(L, "scanned", status.scanned);
    set_integer(L, "unreadable", status.unreadable);
    set_integer(L, "recoveries", status.recoveries);
    set_integer(L, "history", status.history);
    lua_pushboolean(L, status.root_missing);
    lua_setfield(L, -2, "root_missing");
    if (status.unreadable) {
        char path[TREE_PATH_SIZE];
        lua_pushfstring(L, "%s: %s",
                        watcher_relative_path(watcher, status.unreadable_example, path),
                        uv_strerror(status.unreadable_error));
        lua_setfield(L, -2, "error");
    }
    return 1;
}

static int method_close(lua_State *L) {
    struct handle *handle = luaL_checkudata(L, 1, WATCHER);
    if (handle->watcher) {
        watcher_close(handle->watcher);
        handle->watcher = NULL;
        luaL_unref(L, LUA_REGISTRYINDEX, handle->pin);
    }
    return 0;
}

static bool flag_option(lua_State *L, const char *key) {
    lua_getfield(L, 2, key);
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

static size_t count_option(lua_State *L, const char *key, size_t fallback) {
    int is_integer = 0;
    bool absent = lua_getfield(L, 2, key) == LUA_TNIL;
    lua_Integer value = lua_tointegerx(L, -1, &is_integer);
    lua_pop(L, 1);
    if (!absent && (!is_integer || value < 0)) {
        luaL_error(L, "option %s must be a whole number, 0 or more", key);
    }
    return absent ? fallback : (size_t)value;
}

// The names stay on the stack, in the option's table and in a userdata that lists them.
static const char *const *names_option(lua_State *L, const char *key) {
    if (lua_getfield(L, 2, key) == LUA_TNIL) {
        return NULL;
    }
    luaL_argcheck(L, lua_istable(L, -1), 2, "skip must be a list of names");
    size_t count = lua_rawlen(L, -1);
    const char **names = lua_newuserdatauv(L, (count + 1) * sizeof *names, 0);
    for (size_t i = 0; i < count; i++) {
        int type = lua_rawgeti(L, -2, (lua_Integer)i + 1);
        luaL_argcheck(L, type == LUA_TSTRING, 2, "skip must be a list of names");
        names[i] = lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    names[count] = NULL;
    return names;
}

static int watch_open(lua_State *L) {
    const char *root = luaL_checkstring(L, 1);
    if (lua_isnoneornil(L, 2)) {
        lua_settop(L, 1);
        lua_newtable(L);
    }
    luaL_checktype(L, 2, LUA_TTABLE);
    struct watcher_options options = {
        .patience_ns = WATCHER_PATIENCE_NS, .on_synced = on_synced, .on_change = on_change};
    options.skipped_names = names_option(L, "skip");
    options.use_git = flag_option(L, "gitignore");
    options.polling = flag_option(L, "polling");
    options.max_watches = count_option(L, "max_watches", SIZE_MAX);
    options.max_files = count_option(L, "max_files", SIZE_MAX);
    options.poll_interval_ms = count_option(L, "poll_interval_ms", 0);

    struct handle *handle = options.context = lua_newuserdatauv(L, sizeof *handle, 2);
    *handle = (struct handle){.main_thread = luv_state(L)};
    luaL_setmetatable(L, WATCHER);
    lua_getfield(L, 2, "on_change");
    lua_setiuservalue(L, -2, ON_CHANGE);
    lua_newtable(L);
    lua_setiuservalue(L, -2, CALLBACKS_BY_TICKET);
    lua_pushvalue(L, -1);
    handle->pin = luaL_ref(L, LUA_REGISTRYINDEX);

    int error = watcher_open(&handle->watcher, luv_loop(L), root, &options);
    if (error) {
        luaL_unref(L, LUA_REGISTRYINDEX, handle->pin);
        return results_from_error(L, error, root);
    }
    return 1;
}

static int watch_kernel_limit(lua_State *L) {
    size_t limit = notify_kernel_limit();
    if (limit) {
        lua_pushinteger(L, (lua_Integer)limit);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

int luaopen_core_watch(lua_State *L) {
    static const luaL_Reg methods[] = {{"sync", method_sync},
                                       {"revision", method_revision},
                                       {"since", method_since},
                                       {"forget", method_forget},
                                       {"ignores", method_ignores},
                                       {"unnoticed", method_unnoticed},
                                       {"covers", method_covers},
                                       {"lapses", method_lapses},
                                       {"doubt_events", method_doubt_events},
                                       {"status", method_status},
                                       {"close", method_close},
                                       {"__close", method_close},
                                       {"__gc", method_close},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"open", watch_open}, {"kernel_limit", watch_kernel_limit}, {NULL, NULL}};
    luaL_newmetatable(L, WATCHER);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
