// Runs a module on a thread of its own, in a fresh Lua state. libuv's pool is left to short work
// such as stat calls: a job may wait half a minute for a lock.
#include <lauxlib.h>
#include <luv/luv.h>
#include <stdbool.h>

#include "alloc.h"
#include "runtime/results.h"
#include "runtime/runtime.h"

struct thread {
    uv_thread_t id;
    uv_async_t finished;
    lua_State *owner;
    int anchors[3]; // references that keep the module's name, the input and the callback alive
    const char *module;
    const char *input;
    size_t input_size;
    char *output; // NULL if memory ran out
    size_t output_size;
    bool succeeded;
};

// The state begins and ends on this thread, which spares the loop that work, and lets the
// allocator take back the thread's pages whole.
static void run(void *data) {
    struct thread *thread = data;
    lua_State *L = runtime_open();
    if (L) {
        lua_pushlstring(L, thread->input, thread->input_size);
        int status = runtime_call_module(L, thread->module, 1);
        const char *output = luaL_optlstring(L, -1, "", &thread->output_size);
        thread->output = malloc(thread->output_size + 1);
        if (thread->output) {
            memcpy(thread->output, output, thread->output_size);
            thread->succeeded = status == LUA_OK;
        }
        lua_close(L);
    }
    uv_async_send(&thread->finished);
}

static void free_thread(uv_handle_t *handle) {
    free(handle->data);
}

static void release(lua_State *L, struct thread *thread) {
    for (int i = 0; i < 3; i++) {
        luaL_unref(L, LUA_REGISTRYINDEX, thread->anchors[i]);
    }
    free(thread->output);
    uv_close((uv_handle_t *)&thread->finished, free_thread);
}

static void on_finished(uv_async_t *handle) {
    struct thread *thread = handle->data;
    lua_State *L = thread->owner;
    uv_thread_join(&thread->id);
    lua_rawgeti(L, LUA_REGISTRYINDEX, thread->anchors[2]);
    lua_pushboolean(L, thread->succeeded);
    if (thread->output) {
        lua_pushlstring(L, thread->output, thread->output_size);
    } else {
        lua_pushliteral(L, "not enough memory");
    }
    release(L, thread);
    runtime_callback(L, 2);
}

static int thread_start(lua_State *L) {
    const char *module = luaL_checkstring(L, 1);
    size_t size = 0;
    const char *input = luaL_checklstring(L, 2, &size);
    luaL_checktype(L, 3, LUA_TFUNCTION);

    struct thread *thread = alloc_zeroed(sizeof *thread);
    *thread = (struct thread){
        .owner = luv_state(L), .module = module, .input = input, .input_size = size};
    for (int i = 0; i < 3; i++) {
        lua_pushvalue(L, i + 1);
        thread->anchors[i] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    uv_async_init(luv_loop(L), &thread->finished, on_finished);
    thread->finished.data = thread;
    int error = uv_thread_create(&thread->id, run, thread);
    if (error) {
        release(L, thread);
    }
    return results_from_error(L, error, "cannot start a thread");
}

int luaopen_core_thread(lua_State *L) {
    static const luaL_Reg functions[] = {{"start", thread_start}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
