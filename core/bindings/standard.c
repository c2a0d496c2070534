// Reads standard input and writes standard output, each on a thread of its own, so that the loop
// goes on. On libuv's pool an answer would wait behind scans, or behind a read that waits for it.
#include "os/standard.h"

#include <lauxlib.h>
#include <luv/luv.h>

#include "alloc.h"
#include "runtime/runtime.h"

enum {
    CHUNK_BYTES = 65536
};

// The thread starts with the first transfer, and ends with the process.
struct direction {
    uv_thread_t thread;
    uv_sem_t asked;
    uv_sem_t answered; // The loop takes it before it looks at the bytes.
    uv_async_t wakeup;
    lua_State *owner; // NULL until the thread starts
    int callback;     // a reference in the owner's registry
    char *bytes;      // NULL between transfers
    size_t size;
};

static struct direction input;
static struct direction output;

static void transfer_for_ever(void *argument) {
    struct direction *direction = argument;
    for (;;) {
        uv_sem_wait(&direction->asked);
        if (direction == &input) {
            direction->size = standard_read(direction->bytes, direction->size);
        } else {
            standard_write(direction->bytes, direction->size);
            direction->size = 0;
        }
        uv_sem_post(&direction->answered);
        uv_async_send(&direction->wakeup);
    }
}

static void on_done(uv_async_t *wakeup) {
    struct direction *direction = wakeup->data;
    lua_State *L = direction->owner;
    uv_sem_wait(&direction->answered);
    uv_unref((uv_handle_t *)wakeup);
    lua_rawgeti(L, LUA_REGISTRYINDEX, direction->callback);
    luaL_unref(L, LUA_REGISTRYINDEX, direction->callback);
    lua_pushlstring(L, direction->bytes, direction->size);
    free(direction->bytes);
    direction->bytes = NULL;
    runtime_callback(L, 1);
}

static void start_thread(lua_State *L, struct direction *direction) {
    if (uv_sem_init(&direction->asked, 0) || uv_sem_init(&direction->answered, 0) ||
        uv_thread_create(&direction->thread, transfer_for_ever, direction)) {
        luaL_error(L, "cannot start a thread for standard input or output");
    }
    uv_async_init(luv_loop(L), &direction->wakeup, on_done);
    direction->wakeup.data = direction;
    direction->owner = luv_state(L);
}

// Takes the callback from the top of the stack.
static void prepare(lua_State *L, struct direction *direction, size_t size) {
    luaL_checktype(L, -1, LUA_TFUNCTION);
    luaL_argcheck(L, !direction->bytes, 1, "the last transfer has not ended");
    if (!direction->owner) {
        start_thread(L, direction);
    }
    uv_ref((uv_handle_t *)&direction->wakeup);
    direction->callback = luaL_ref(L, LUA_REGISTRYINDEX);
    direction->bytes = alloc_zeroed(size + 1);
    direction->size = size;
}

static int start_reading(lua_State *L) {
    prepare(L, &input, CHUNK_BYTES);
    uv_sem_post(&input.asked);
    return 0;
}

static int start_writing(lua_State *L) {
    size_t size = 0;
    const char *data = luaL_checklstring(L, 1, &size);
    prepare(L, &output, size);
    memcpy(output.bytes, data, size);
    uv_sem_post(&output.asked);
    return 0;
}

int luaopen_core_standard(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"read", start_reading},
        {"write", start_writing},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
