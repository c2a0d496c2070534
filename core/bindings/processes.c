#include "os/processes.h"

#include <lauxlib.h>
#include <stdlib.h>

static int check_pid(lua_State *L) {
    return (int)luaL_checkinteger(L, 1);
}

// Pops a value onto the end of the list below it.
static void append(lua_State *L) {
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void append_word(void *L, const char *word) {
    lua_pushstring(L, word);
    append(L);
}

static void append_process(void *L, int pid) {
    lua_createtable(L, 0, 2);
    lua_pushinteger(L, pid);
    lua_setfield(L, -2, "pid");
    lua_newtable(L);
    processes_command(pid, append_word, L);
    lua_setfield(L, -2, "command");
    append(L);
}

static int push_and_free(lua_State *L, char *text) {
    lua_pushstring(L, text);
    free(text);
    return 1;
}

static int list(lua_State *L) {
    lua_newtable(L);
    const char *remedy = processes_list(append_process, L);
    if (!remedy) {
        return 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, remedy);
    return 2;
}

static int push_words(lua_State *L, void (*read_words)(int, word_visitor *, void *)) {
    int pid = check_pid(L);
    lua_newtable(L);
    read_words(pid, append_word, L);
    return 1;
}

static int command(lua_State *L) {
    return push_words(L, processes_command);
}

static int environment(lua_State *L) {
    return push_words(L, processes_environment);
}

static int user(lua_State *L) {
    int64_t id = 0;
    if (processes_user(check_pid(L), &id)) {
        lua_pushinteger(L, id);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

static int folder(lua_State *L) {
    return push_and_free(L, processes_folder(check_pid(L)));
}

static int reach(lua_State *L) {
    return push_and_free(L, processes_reach(check_pid(L), luaL_checkstring(L, 2)));
}

int luaopen_core_processes(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"list", list}, {"command", command}, {"environment", environment},
        {"user", user}, {"folder", folder},   {"reach", reach},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
