// The engine's end of the policy worker. A Lua state has at most one, and takes it along when it
// closes.
#include "worker/worker.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/results.h"
#include "worker/channel.h"

// The main thread's state is never closed, so its worker is stopped at exit.
static struct worker *main_worker;

static void stop_main_worker(void) {
    if (main_worker) {
        worker_stop(main_worker);
    }
}

static struct worker *own_worker(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

static int start(lua_State *L) {
    struct worker *worker = own_worker(L);
    worker_stop(worker);
    int error = worker_start(worker, luaL_checkstring(L, 1));
    return results_from_error(L, error, "cannot start the policy worker");
}

static int stop(lua_State *L) {
    worker_stop(own_worker(L));
    return 0;
}

static int finalize(lua_State *L) {
    if (gettid() == getpid() && main_worker == own_worker(L)) {
        main_worker = NULL;
    }
    return stop(L);
}

static int is_running(lua_State *L) {
    lua_pushboolean(L, own_worker(L)->pid != 0);
    return 1;
}

static int exchange(lua_State *L) {
    struct worker *worker = own_worker(L);
    size_t size = 0;
    const char *request = luaL_checklstring(L, 1, &size);
    int64_t deadline = channel_deadline(luaL_checkinteger(L, 2));
    if (!worker->pid) {
        return luaL_error(L, "the worker has not been started");
    }
    int error = channel_send(worker->socket, request, size, deadline);
    if (!error) {
        error = channel_receive_size(worker->socket, &size, deadline);
    }
    if (!error) {
        luaL_Buffer reply;
        error = channel_receive(worker->socket, luaL_buffinitsize(L, &reply, size), size, deadline);
        luaL_pushresultsize(&reply, size);
    }
    if (error) {
        worker_stop(worker);
        return results_from_error(L, error, "the policy worker");
    }
    return 1;
}

int luaopen_core_worker(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"start", start},       {"stop", stop}, {"is_running", is_running},
        {"exchange", exchange}, {NULL, NULL},
    };
    luaL_newlibtable(L, functions);
    struct worker *worker = lua_newuserdatauv(L, sizeof *worker, 0);
    *worker = (struct worker){0};
    lua_createtable(L, 0, 1);
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, finalize, 1);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    luaL_setfuncs(L, functions, 1);
    if (gettid() == getpid() && atexit(stop_main_worker) == 0) {
        main_worker = worker;
    }
    return 1;
}
