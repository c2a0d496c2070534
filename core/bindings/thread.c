// Runs a module on a thread of its own, in a fresh Lua state. libuv's pool is left to short work
// such as stat calls: a job may wait half a minute for a lock.
#include <lauxlib.h>
#include <luv/luv.h>
#include <stdlib.h>

#include "runtime/results.h"
#include "runtime/runtime.h"

struct thread {
    uv_thread_t id;
    uv_async_t finished;
    lua_State *owner;
    int callback;      // a reference in the owner's registry
    lua_State *worker; // the thread's alone until it has been joined
    int status;
};

static void run(void *data) {
    struct thread *thread = data;
    // Stack: the module's name, its input.
    thread->status = runtime_call_module(thread->worker, lua_tostring(thread->worker, 1), 1);
    uv_async_send(&thread->finished);
}

static void free_thread(uv_handle_t *handle) {
    free(handle->data);
}

static void release(struct thread *thread) {
    lua_close(thread->worker);
    uv_close((uv_handle_t *)&thread->finished, free_thread);
}

static void on_finished(uv_async_t *handle) {
    struct thread *thread = handle->data;
    lua_State *L = thread->owner;
    uv_thread_join(&thread->id);
    size_t size = 0;
    const char *output = lua_tolstring(thread->worker, -1, &size);
    lua_rawgeti(L, LUA_REGISTRYINDEX, thread->callback);
    luaL_unref(L, LUA_REGISTRYINDEX, thread->callback);
    lua_pushboolean(L, thread->status == LUA_OK);
    lua_pushlstring(L, output, size);
    release(thread);
    runtime_callback(L, 2);
}

static int thread_start(lua_State *L) {
    const char *module = luaL_checkstring(L, 1);
    size_t size = 0;
    const char *input = luaL_checklstring(L, 2, &size);
    luaL_checktype(L, 3, LUA_TFUNCTION);
    lua_settop(L, 3);
    int callback = luaL_ref(L, LUA_REGISTRYINDEX);

    struct thread *thread = malloc(sizeof *thread);
    lua_State *worker = thread ? runtime_open() : NULL;
    int error = UV_ENOMEM;
    if (worker) {
        *thread = (struct thread){.owner = luv_state(L), .callback = callback, .worker = worker};
        lua_pushstring(worker, module);
        lua_pushlstring(worker, input, size);
        uv_async_init(luv_loop(L), &thread->finished, on_finished);
        thread->finished.data = thread;
        error = uv_thread_create(&thread->id, run, thread);
        if (error) {
            release(thread);
        }
    } else {
        free(thread);
    }
    if (error) {
        luaL_unref(L, LUA_REGISTRYINDEX, callback);
    }
    return results_from_error(L, error, "cannot start a thread");
}

int luaopen_core_thread(lua_State *L) {
    static const luaL_Reg functions[] = {{"start", thread_start}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
