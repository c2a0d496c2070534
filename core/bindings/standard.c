// Reads standard input and writes standard output on libuv's pool, so that the loop goes on.
#include "os/standard.h"

#include <lauxlib.h>
#include <luv/luv.h>

#include "alloc.h"
#include "runtime/runtime.h"

enum {
    CHUNK_BYTES = 65536
};

struct transfer {
    uv_work_t work;
    lua_State *owner;
    int callback; // a reference in the owner's registry
    size_t size;
    char bytes[];
};

static void read_chunk(uv_work_t *work) {
    struct transfer *transfer = work->data;
    transfer->size = standard_read(transfer->bytes, transfer->size);
}

static void write_all(uv_work_t *work) {
    struct transfer *transfer = work->data;
    standard_write(transfer->bytes, transfer->size);
    transfer->size = 0;
}

static void on_done(uv_work_t *work, int status) {
    (void)status;
    struct transfer *transfer = work->data;
    lua_State *L = transfer->owner;
    lua_rawgeti(L, LUA_REGISTRYINDEX, transfer->callback);
    luaL_unref(L, LUA_REGISTRYINDEX, transfer->callback);
    lua_pushlstring(L, transfer->bytes, transfer->size);
    free(transfer);
    runtime_callback(L, 1);
}

// Takes the callback from the top of the stack.
static struct transfer *new_transfer(lua_State *L, size_t size) {
    luaL_checktype(L, -1, LUA_TFUNCTION);
    struct transfer *transfer = alloc_zeroed(sizeof *transfer + size);
    transfer->work.data = transfer;
    transfer->owner = luv_state(L);
    transfer->callback = luaL_ref(L, LUA_REGISTRYINDEX);
    transfer->size = size;
    return transfer;
}

static int start_reading(lua_State *L) {
    uv_queue_work(luv_loop(L), &new_transfer(L, CHUNK_BYTES)->work, read_chunk, on_done);
    return 0;
}

static int start_writing(lua_State *L) {
    size_t size = 0;
    const char *data = luaL_checklstring(L, 1, &size);
    struct transfer *transfer = new_transfer(L, size);
    memcpy(transfer->bytes, data, size);
    uv_queue_work(luv_loop(L), &transfer->work, write_all, on_done);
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
