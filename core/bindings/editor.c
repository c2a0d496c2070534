#include "os/editor.h"

#include <lauxlib.h>

static lua_State *state;

// Where `read_line` has its arguments while the editor calls back.
enum {
    PROMPT = 1,
    COMPLETE = 2
};

// The answers stay on the stack, which keeps their strings until the next call.
static struct completion complete(const char *typed, size_t size) {
    lua_settop(state, COMPLETE);
    lua_pushvalue(state, COMPLETE);
    lua_pushlstring(state, typed, size);
    if (lua_pcall(state, 1, 2, 0) != LUA_OK) {
        return (struct completion){0};
    }
    return (struct completion){lua_tostring(state, -2), lua_tostring(state, -1)};
}

static void raise_interruption(lua_State *L, lua_Debug *frame) {
    (void)frame;
    lua_sethook(L, NULL, 0, 0);
    lua_pushliteral(L, "interrupted");
    lua_error(L);
}

static void stop_running_code(void) {
    lua_sethook(state, raise_interruption, LUA_MASKCOUNT, 1);
}

static int open_editor(lua_State *L) {
    if (!editor_open((int)luaL_checkinteger(L, 1))) {
        return luaL_error(L, "cannot start the line editor");
    }
    return 0;
}

static int read_line(lua_State *L) {
    const char *prompt = luaL_checkstring(L, PROMPT);
    luaL_checktype(L, COMPLETE, LUA_TFUNCTION);
    state = L;
    bool interrupted = false;
    const char *line = editor_read(prompt, complete, &interrupted);
    if (line) {
        lua_pushstring(L, line);
        return 1;
    }
    lua_pushnil(L);
    lua_pushboolean(L, interrupted);
    return 2;
}

static int remember_line(lua_State *L) {
    editor_remember(luaL_checkstring(L, 1));
    return 0;
}

// A second Ctrl-C ends the process, for code that is stuck inside a C function.
static int call_interruptibly(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    state = L;
    editor_catch_interrupt(stop_running_code);
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    editor_release_interrupt();
    lua_sethook(L, NULL, 0, 0);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int close_editor(lua_State *L) {
    (void)L;
    editor_close();
    return 0;
}

int luaopen_core_editor(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"open", open_editor},       {"read", read_line},
        {"remember", remember_line}, {"interruptible", call_interruptibly},
        {"close", close_editor},     {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
