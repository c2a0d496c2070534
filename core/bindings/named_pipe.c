#include "os/named_pipe.h"

#include <lauxlib.h>
#include <luv/luv.h>

#include "runtime/results.h"
#include "runtime/runtime.h"

struct listener {
    struct named_pipe *pipe; // NULL once it is closed
    lua_State *owner;
    int anchor; // a reference to this, whose user value is the callback
};

static void on_client(void *context, int fd) {
    const struct listener *listener = context;
    lua_State *L = listener->owner;
    lua_rawgeti(L, LUA_REGISTRYINDEX, listener->anchor);
    lua_getiuservalue(L, -1, 1);
    lua_remove(L, -2);
    lua_pushinteger(L, fd);
    runtime_callback(L, 1);
}

static int stop_listening(lua_State *L) {
    struct listener *listener = lua_touserdata(L, lua_upvalueindex(1));
    if (listener->pipe) {
        named_pipe_close(listener->pipe);
        listener->pipe = NULL;
        luaL_unref(L, LUA_REGISTRYINDEX, listener->anchor);
    }
    return 0;
}

static int start_listening(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    struct listener *listener = lua_newuserdatauv(L, sizeof *listener, 1);
    *listener = (struct listener){.owner = luv_state(L)};
    int error = named_pipe_listen(&listener->pipe, luv_loop(L), name, on_client, listener);
    if (error) {
        return results_from_error(L, error, name);
    }
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, -1);
    listener->anchor = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pushcclosure(L, stop_listening, 1);
    return 1;
}

static int connect_to(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    int fd = named_pipe_connect(name);
    if (fd < 0) {
        return results_from_error(L, fd, name);
    }
    lua_pushinteger(L, fd);
    return 1;
}

int luaopen_core_named_pipe(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"listen", start_listening}, {"connect", connect_to}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
