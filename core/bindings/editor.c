// Line editing at a terminal, through libedit. A process has one terminal, and so one editor.
#include <errno.h>
#include <histedit.h>
#include <lauxlib.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

static EditLine *editor;
static History *past;
static lua_State *state;

// Where `editor_read` has its arguments while libedit calls back.
enum {
    PROMPT = 1,
    COMPLETE = 2
};

static const char *prompt(EditLine *unused) {
    (void)unused;
    return lua_tostring(state, PROMPT);
}

static unsigned char complete(EditLine *line_editor, int key) {
    (void)key;
    const LineInfo *line = el_line(line_editor);
    lua_pushvalue(state, COMPLETE);
    lua_pushlstring(state, line->buffer, (size_t)(line->cursor - line->buffer));
    unsigned char outcome = CC_REFRESH_BEEP;
    if (lua_pcall(state, 1, 2, 0) == LUA_OK) {
        if (lua_isstring(state, -2) && el_insertstr(line_editor, lua_tostring(state, -2)) == 0) {
            outcome = CC_REFRESH;
        } else if (lua_isstring(state, -1)) {
            printf("\n%s\n", lua_tostring(state, -1));
            outcome = CC_REDISPLAY;
        }
    }
    lua_settop(state, COMPLETE);
    return outcome;
}

static void raise_interruption(lua_State *L, lua_Debug *frame) {
    (void)frame;
    lua_sethook(L, NULL, 0, 0);
    lua_pushliteral(L, "interrupted");
    lua_error(L);
}

static void stop_running_code(int signal_number) {
    (void)signal_number;
    lua_sethook(state, raise_interruption, LUA_MASKCOUNT, 1);
}

static void stop_reading(int signal_number) {
    (void)signal_number;
}

static void on_interrupt(void (*handler)(int), int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigaction(SIGINT, &action, NULL);
}

static int editor_open(lua_State *L) {
    int history_lines = (int)luaL_checkinteger(L, 2);
    HistEvent event;
    // In any other locale libedit drops what is not ASCII.
    setlocale(LC_CTYPE, "C.UTF-8");
    editor = el_init("watchkeep", stdin, stdout, stderr);
    past = history_init();
    if (!editor || !past) {
        return luaL_error(L, "cannot start the line editor");
    }
    history(past, &event, H_SETSIZE, history_lines);
    history(past, &event, H_SETUNIQUE, 1);
    history(past, &event, H_LOAD, luaL_checkstring(L, 1));
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_PROMPT, prompt);
    el_set(editor, EL_HIST, history, past);
    el_wset(editor, EL_ADDFN, L"complete", L"Complete a name", complete); // el_set would leak these
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    el_source(editor, NULL);
    return 0;
}

static int editor_read(lua_State *L) {
    luaL_checkstring(L, PROMPT);
    luaL_checktype(L, COMPLETE, LUA_TFUNCTION);
    state = L;
    on_interrupt(stop_reading, 0);
    int size = 0;
    const char *line = el_gets(editor, &size);
    int interrupted = size < 0 && errno == EINTR;
    if (line && size > 0) {
        lua_pushstring(L, line);
        return 1;
    }
    lua_pushnil(L);
    lua_pushboolean(L, interrupted);
    return 2;
}

static int editor_remember(lua_State *L) {
    HistEvent event;
    history(past, &event, H_ENTER, luaL_checkstring(L, 2));
    history(past, &event, H_SAVE, luaL_checkstring(L, 1));
    return 0;
}

// A second Ctrl-C ends the process, for code that is stuck inside a C function.
static int editor_interruptible(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    state = L;
    on_interrupt(stop_running_code, (int)SA_RESETHAND);
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    on_interrupt(stop_reading, 0);
    lua_sethook(L, NULL, 0, 0);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int editor_close(lua_State *L) {
    (void)L;
    el_end(editor);
    history_end(past);
    return 0;
}

int luaopen_core_editor(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"open", editor_open},         {"read", editor_read},
        {"remember", editor_remember}, {"interruptible", editor_interruptible},
        {"close", editor_close},       {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
