// The worker's own end. A script that passes a limit ends the process, which no pcall can undo.
// Its last message says which limit it was, and where the script stood.
//
// Limits are noticed in a signal handler and in the allocator, where Lua's stack may be half moved.
// So only hooks look at it: one notes each call that a script makes, and another stops running Lua
// at its next instruction.
#include <lauxlib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "channel.h"
#include "os/confine.h"
#include "os/path.h"
#include "runtime/results.h"

enum {
    HOOK_GRACE_MS = 20,
    SLOW_INSTRUCTION_TICKS = 15,
    MAX_FRAMES = 200,
    MAX_DIGITS = 10,
    // Noting calls makes them several times slower, which must not use up a busy script's time.
    MAX_NOTED_EVENTS = 50000
};

enum limit {
    NO_LIMIT,
    TIME_LIMIT,
    MEMORY_LIMIT
};

static struct stream *engine;
static lua_State *state;
static size_t used;                             // Bytes that the state holds.
static size_t allowed = SIZE_MAX;               // The most that `used` may be.
static volatile sig_atomic_t passed = NO_LIMIT; // The first limit that the script passed.
static volatile sig_atomic_t ticks;             // Since the time ran out.

// The call that a script is waiting in.
static struct {
    char source[PATH_SIZE];     // A copy, which Lua's collector cannot free.
    volatile sig_atomic_t line; // 0 while a script's own code runs, or none does.
} open_call;
static volatile sig_atomic_t in_script; // The last call or return led into a script's own code.
static int noted_events;                // Calls and returns since the clock was started.

// "!<limit>\0", then "<line> <source>\0" for each frame. Building and sending it is safe in a
// signal handler.
static char last_words[16384];
static size_t last_words_size;

static void append(const char *text) {
    memcpy(last_words + last_words_size, text, strlen(text) + 1);
    last_words_size += strlen(text) + 1;
}

static void begin_last_words(void) {
    confine_hold_interruptions();
    append(passed == TIME_LIMIT ? "!time" : "!memory");
}

static void append_frame(int line, const char *source) {
    if (line <= 0 || last_words_size + MAX_DIGITS + strlen(source) + 2 > sizeof last_words) {
        return;
    }
    int power = 1;
    while (line / power >= 10) {
        power *= 10;
    }
    for (; power > 0; power /= 10) {
        last_words[last_words_size++] = (char)('0' + line / power % 10);
    }
    last_words[last_words_size++] = ' ';
    append(source);
}

static _Noreturn void send_last_words(void) {
    channel_send(engine, last_words, last_words_size, STREAM_NO_DEADLINE);
    _Exit(EXIT_FAILURE);
}

static _Noreturn void give_up_in_call(void) {
    begin_last_words();
    append_frame(open_call.line, open_call.source);
    send_last_words();
}

static void on_next_instruction(lua_State *L, lua_Debug *frame) {
    begin_last_words();
    for (int level = 0; level < MAX_FRAMES && lua_getstack(L, level, frame); level++) {
        lua_getinfo(L, "Sl", frame);
        append_frame(frame->currentline, frame->source);
    }
    send_last_words();
}

// The embedded files have relative names.
static bool is_script(lua_State *L, lua_Debug *frame) {
    lua_getinfo(L, "S", frame);
    return frame->source[0] == '@' && path_is_absolute(frame->source + 1);
}

static void note_no_call(bool script_runs) {
    open_call.line = 0;
    in_script = script_runs;
}

static void note_call(lua_State *L, lua_Debug *caller) {
    note_no_call(false);
    if (caller->srclen < sizeof open_call.source) {
        lua_getinfo(L, "l", caller);
        memcpy(open_call.source, caller->source, caller->srclen + 1);
        atomic_signal_fence(memory_order_release);
        open_call.line = caller->currentline;
    }
}

static void on_call_or_return(lua_State *L, lua_Debug *callee) {
    lua_Debug caller;
    bool returns = callee->event == LUA_HOOKRET;
    if (++noted_events > MAX_NOTED_EVENTS) {
        note_no_call(false);
        lua_sethook(L, NULL, 0, 0);
    } else if (!returns && is_script(L, callee)) {
        note_no_call(true);
    } else if (lua_getstack(L, 1, &caller) && is_script(L, &caller)) {
        if (returns) {
            note_no_call(true);
        } else {
            note_call(L, &caller);
        }
    }
}

// Lua allows lua_sethook at any moment, a signal handler included.
static void stop_at_next_instruction(enum limit limit) {
    if (!passed) {
        passed = limit;
        lua_sethook(state, on_next_instruction, LUA_MASKCOUNT, 1);
    }
}

// If the hook has not been called by the next tick, the script is inside a C function, unless it is
// known to be at an instruction of its own: joining long strings takes a while.
static void on_tick(void) {
    if (ticks >= (in_script ? SLOW_INSTRUCTION_TICKS : 1)) {
        give_up_in_call();
    }
    ticks++;
    stop_at_next_instruction(TIME_LIMIT);
}

// A script's own instruction may finish, since only the hook can tell its line. It gets no more
// than as much again as is allowed.
static void on_too_much_memory(size_t wanted) {
    stop_at_next_instruction(MEMORY_LIMIT);
    if (open_call.line || wanted / 2 > allowed) {
        give_up_in_call();
    }
}

static void *allocate(void *unused, void *block, size_t old_size, size_t new_size) {
    (void)unused;
    size_t held = block ? old_size : 0;
    size_t wanted = new_size > SIZE_MAX - used ? SIZE_MAX : used - held + new_size;
    if (new_size > held && wanted > allowed) {
        on_too_much_memory(wanted);
    }
    used = wanted;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

static int sandbox_enter(lua_State *L) {
    engine = stream_to_parent();
    state = L;
    used = (size_t)lua_gc(L, LUA_GCCOUNT) * 1024 + (size_t)lua_gc(L, LUA_GCCOUNTB);
    lua_setallocf(L, allocate, NULL);
    return results_from_error(L, confine_self(on_tick), "cannot lower the policy worker's rights");
}

// Work that has ended is not late, but memory that was granted past the limit is still used.
static void restart_clock(lua_Integer ms) {
    confine_set_timer(0, 0);
    if (passed == MEMORY_LIMIT) {
        give_up_in_call();
    }
    passed = NO_LIMIT;
    ticks = 0;
    noted_events = 0;
    note_no_call(false);
    lua_sethook(state, on_call_or_return, ms ? LUA_MASKCALL | LUA_MASKRET : 0, 0);
    // Processor time is counted, so a busy machine does not make a quick script late.
    confine_set_timer(ms, HOOK_GRACE_MS);
}

static int sandbox_limit_time(lua_State *L) {
    restart_clock(luaL_checkinteger(L, 1));
    return 0;
}

static int sandbox_limit_memory(lua_State *L) {
    allowed = used + (size_t)luaL_checkinteger(L, 1);
    return 0;
}

static int sandbox_receive(lua_State *L) {
    size_t size = 0;
    luaL_Buffer request;
    if (channel_receive_size(engine, &size, STREAM_NO_DEADLINE) ||
        channel_receive(engine, luaL_buffinitsize(L, &request, size), size, STREAM_NO_DEADLINE)) {
        _Exit(EXIT_SUCCESS);
    }
    luaL_pushresultsize(&request, size);
    return 1;
}

static int sandbox_reply(lua_State *L) {
    size_t size = 0;
    const char *reply = luaL_checklstring(L, 1, &size);
    restart_clock(0);
    allowed = SIZE_MAX;
    channel_send(engine, reply, size, STREAM_NO_DEADLINE);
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
