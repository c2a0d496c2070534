// The engine's end of the policy workers. Each ends with the Lua state that started it.
#include <lauxlib.h>
#include <luv/luv.h>
#include <stdbool.h>
#include <stdlib.h>

#include "alloc.h"
#include "channel.h"
#include "os/child.h"
#include "os/readiness.h"
#include "os/threads.h"
#include "runtime/results.h"
#include "runtime/runtime.h"

#define WORKER "core.worker"

// Most replies come within this, and waiting for them in place costs less than a turn of the loop.
#define QUICK_REPLY_MS 1

struct owned_worker {
    struct child process;
    bool stops_at_exit;        // it is in the list below
    struct owned_worker *next; // in that list
};

// The main thread's state is never closed, so its workers are stopped at exit.
static struct owned_worker *main_workers;

static void stop(struct owned_worker *worker) {
    child_stop(&worker->process);
    if (worker->stops_at_exit) {
        struct owned_worker **link = &main_workers;
        while (*link != worker) {
            link = &(*link)->next;
        }
        *link = worker->next;
        worker->stops_at_exit = false;
    }
}

static void stop_main_workers(void) {
    for (struct owned_worker *worker = main_workers; worker; worker = worker->next) {
        child_stop(&worker->process);
    }
}

static int push_outcome(lua_State *L, struct owned_worker *worker,
                        struct channel_exchange *exchange, int error) {
    if (error) {
        free(exchange->reply);
        stop(worker);
        return results_from_error(L, error, "the policy worker");
    }
    lua_pushlstring(L, exchange->reply, exchange->received.size);
    free(exchange->reply);
    return 1;
}

// An exchange that waits on the event loop.
struct waiting {
    struct readiness *readiness;
    uv_timer_t deadline;
    struct channel_exchange exchange;
    struct owned_worker *worker;
    lua_State *owner;
    int anchors[3]; // references that keep the worker, the request and the callback alive
};

static void free_waiting(uv_handle_t *deadline) {
    free(deadline->data);
}

static void finish(struct waiting *waiting, int error) {
    lua_State *L = waiting->owner;
    readiness_close(waiting->readiness);
    uv_close((uv_handle_t *)&waiting->deadline, free_waiting);
    lua_rawgeti(L, LUA_REGISTRYINDEX, waiting->anchors[2]);
    int results = push_outcome(L, waiting->worker, &waiting->exchange, error);
    for (int i = 0; i < 3; i++) {
        luaL_unref(L, LUA_REGISTRYINDEX, waiting->anchors[i]);
    }
    runtime_callback(L, results);
}

static int advance(struct waiting *waiting) {
    if (!waiting->worker->process.pid) {
        return UV_EPIPE;
    }
    return channel_exchange(waiting->worker->process.stream, &waiting->exchange, 0);
}

static void await_stream(const struct waiting *waiting) {
    const struct channel_progress *sent = &waiting->exchange.sent;
    readiness_await(waiting->readiness, sent->of_body < sent->size);
}

static void on_ready(void *waiting) {
    int error = advance(waiting);
    if (error == UV_ETIMEDOUT) {
        await_stream(waiting);
    } else {
        finish(waiting, error);
    }
}

// The reply may have come in time while the loop was busy, so it gets a last look.
static void on_deadline(uv_timer_t *deadline) {
    finish(deadline->data, advance(deadline->data));
}

// Stack: the worker, the request, the timeout, the callback. Returns UV_EALREADY if the callback
// will be called.
static int wait_on_loop(lua_State *L, struct channel_exchange *exchange, lua_Integer timeout_ms) {
    uv_loop_t *loop = luv_loop(L);
    struct waiting *waiting = alloc_zeroed(sizeof *waiting);
    waiting->worker = lua_touserdata(L, 1);
    int error = readiness_open(&waiting->readiness, loop, waiting->worker->process.stream, on_ready,
                               waiting);
    if (error) {
        free(waiting);
        return error;
    }
    waiting->exchange = *exchange;
    waiting->owner = luv_state(L);
    lua_remove(L, 3);
    for (int i = 0; i < 3; i++) {
        lua_pushvalue(L, i + 1);
        waiting->anchors[i] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    uv_timer_init(loop, &waiting->deadline);
    waiting->deadline.data = waiting;
    uv_update_time(loop);
    uv_timer_start(&waiting->deadline, on_deadline, (uint64_t)timeout_ms, 0);
    await_stream(waiting);
    return UV_EALREADY;
}

static int method_exchange(lua_State *L) {
    struct owned_worker *worker = luaL_checkudata(L, 1, WORKER);
    struct channel_exchange exchange = {0};
    exchange.request = luaL_checklstring(L, 2, &exchange.sent.size);
    lua_Integer timeout_ms = luaL_checkinteger(L, 3);
    luaL_argcheck(L, worker->process.pid, 1, "the worker has been stopped");
    bool may_block = !lua_isfunction(L, 4);
    int64_t deadline = stream_deadline(may_block ? timeout_ms : QUICK_REPLY_MS);
    int error = channel_exchange(worker->process.stream, &exchange, deadline);
    if (may_block) {
        return push_outcome(L, worker, &exchange, error);
    }
    if (error == UV_ETIMEDOUT) {
        error = wait_on_loop(L, &exchange, timeout_ms);
    }
    if (error != UV_EALREADY) {
        lua_settop(L, 4);
        lua_call(L, push_outcome(L, worker, &exchange, error), 0);
    }
    return 0;
}

static int method_stop(lua_State *L) {
    stop(luaL_checkudata(L, 1, WORKER));
    return 0;
}

static int start(lua_State *L) {
    const char *command = luaL_checkstring(L, 1);
    struct owned_worker *worker = lua_newuserdatauv(L, sizeof *worker, 0);
    *worker = (struct owned_worker){0};
    luaL_setmetatable(L, WORKER);
    int error = child_start_self(&worker->process, command);
    if (error == UV_EFTYPE) {
        lua_pushnil(L);
        lua_pushliteral(L, "cannot start the policy worker: Watchkeep has been upgraded or "
                           "removed; restart the program that uses it");
        return 2;
    }
    if (error) {
        return results_from_error(L, error, "cannot start the policy worker");
    }
    if (threads_on_main()) {
        worker->stops_at_exit = true;
        worker->next = main_workers;
        main_workers = worker;
    }
    return 1;
}

int luaopen_core_worker(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"exchange", method_exchange},
        {"stop", method_stop},
        {"__gc", method_stop},
        {NULL, NULL},
    };
    static const luaL_Reg functions[] = {{"start", start}, {NULL, NULL}};
    luaL_newmetatable(L, WORKER);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    if (threads_on_main()) {
        (void)atexit(stop_main_workers);
    }
    luaL_newlib(L, functions);
    return 1;
}
