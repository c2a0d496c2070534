// The worker's own end. A script that passes a limit ends the process, which no pcall can undo.
// Its last message says which limit it was, and where each Lua function stood.
#include <lauxlib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "worker/channel.h"
#include "worker/worker.h"

enum {
    HOOK_GRACE_US = 20000,
    MAX_FRAMES = 200
};

static lua_State *state;
static size_t used, allowed = SIZE_MAX;
static volatile sig_atomic_t late;

// Sends "!<limit>\0", then "<line> <source>\0" for each frame, the innermost first.
static _Noreturn void give_up(const char *limit) {
    static char words[16384];
    size_t size = (size_t)snprintf(words, sizeof words, "!%s", limit) + 1;
    lua_Debug frame;
    for (int level = 0; level < MAX_FRAMES && lua_getstack(state, level, &frame); level++) {
        lua_getinfo(state, "Sl", &frame);
        size_t room = sizeof words - size;
        size_t needed =
            (size_t)snprintf(words + size, room, "%d %s", frame.currentline, frame.source) + 1;
        if (needed > room) {
            break;
        }
        size += needed;
    }
    channel_send(STDIN_FILENO, words, size, CHANNEL_NO_DEADLINE);
    _exit(EXIT_FAILURE);
}

static void on_next_instruction(lua_State *L, lua_Debug *frame) {
    (void)L;
    (void)frame;
    give_up("time");
}

// Only a hook knows the exact line of running Lua. If it has not been called by the next tick, the
// script is inside a C function, where its stack holds still.
static void on_tick(int signal_number) {
    (void)signal_number;
    if (late) {
        give_up("time");
    }
    late = 1;
    lua_sethook(state, on_next_instruction, LUA_MASKCOUNT, 1);
}

static void *allocate(void *unused, void *block, size_t old_size, size_t new_size) {
    (void)unused;
    size_t held = block ? old_size : 0;
    if (new_size > held && (new_size > allowed || used - held > allowed - new_size)) {
        give_up("memory");
    }
    used += new_size - held;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

static int sandbox_enter(lua_State *L) {
    state = L;
    used = (size_t)lua_gc(L, LUA_GCCOUNT) * 1024 + (size_t)lua_gc(L, LUA_GCCOUNTB);
    lua_setallocf(L, allocate, NULL);
    struct sigaction action = {.sa_handler = on_tick, .sa_flags = SA_RESTART};
    sigaction(SIGPROF, &action, NULL);
    worker_confine();
    return 0;
}

// Processor time is counted, so a busy machine does not make a quick script late.
static void set_timer(lua_Integer ms) {
    struct itimerval timer = {
        .it_value = {.tv_sec = ms / 1000, .tv_usec = ms % 1000 * 1000},
        .it_interval = {.tv_usec = ms ? HOOK_GRACE_US : 0},
    };
    setitimer(ITIMER_PROF, &timer, NULL);
    if (late) {
        late = 0;
        lua_sethook(state, NULL, 0, 0);
    }
}

static int sandbox_limit_time(lua_State *L) {
    set_timer(luaL_checkinteger(L, 1));
    return 0;
}

static int sandbox_limit_memory(lua_State *L) {
    allowed = used + (size_t)luaL_checkinteger(L, 1);
    return 0;
}

static int sandbox_receive(lua_State *L) {
    size_t size = 0;
    luaL_Buffer request;
    if (channel_receive_size(STDIN_FILENO, &size, CHANNEL_NO_DEADLINE) ||
        channel_receive(STDIN_FILENO, luaL_buffinitsize(L, &request, size), size,
                        CHANNEL_NO_DEADLINE)) {
        _exit(EXIT_SUCCESS);
    }
    luaL_pushresultsize(&request, size);
    return 1;
}

static int sandbox_reply(lua_State *L) {
    size_t size = 0;
    const char *reply = luaL_checklstring(L, 1, &size);
    set_timer(0);
    allowed = SIZE_MAX;
    channel_send(STDIN_FILENO, reply, size, CHANNEL_NO_DEADLINE);
    return 0;
}

int luaopen_core_sandbox(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"enter", sandbox_enter},
        {"limit_time", sandbox_limit_time},
        {"limit_memory", sandbox_limit_memory},
        {"receive", sandbox_receive},
        {"reply", sandbox_reply},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
