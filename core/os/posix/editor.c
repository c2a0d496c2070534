// Through libedit, which also reads ~/.editrc.
#include "os/editor.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

static EditLine *editor;
static History *past;
static const char *current_prompt;
static editor_completer *completer;
static void (*volatile stopper)(void);

static const char *give_prompt(EditLine *unused) {
    (void)unused;
    return current_prompt;
}

static unsigned char complete_line(EditLine *line_editor, int key) {
    (void)key;
    const LineInfo *line = el_line(line_editor);
    struct completion found = completer(line->buffer, (size_t)(line->cursor - line->buffer));
    if (found.insertion && el_insertstr(line_editor, found.insertion) == 0) {
        return CC_REFRESH;
    }
    if (found.listing) {
        printf("\n%s\n", found.listing);
        return CC_REDISPLAY;
    }
    return CC_REFRESH_BEEP;
}

bool editor_open(int history_lines) {
    // In any other locale libedit drops what is not ASCII. Many a Mac has only the second.
    if (!setlocale(LC_CTYPE, "C.UTF-8")) {
        (void)setlocale(LC_CTYPE, "en_US.UTF-8");
    }
    editor = el_init("watchkeep", stdin, stdout, stderr);
    past = history_init();
    if (!editor || !past) {
        return false;
    }
    HistEvent event;
    history(past, &event, H_SETSIZE, history_lines);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_PROMPT, give_prompt);
    el_set(editor, EL_HIST, history, past);
    // el_set would leak these strings.
    el_wset(editor, EL_ADDFN, L"complete", L"Complete a name", complete_line);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    el_source(editor, NULL);
    editor_release_interrupt();
    return true;
}

void editor_close(void) {
    el_end(editor);
    history_end(past);
}

const char *editor_read(const char *prompt, editor_completer *complete, bool *interrupted) {
    current_prompt = prompt;
    completer = complete;
    int size = 0;
    const char *line = el_gets(editor, &size);
    *interrupted = size < 0 && errno == EINTR;
    return size > 0 ? line : NULL;
}

void editor_remember(const char *entry) {
    HistEvent event;
    history(past, &event, H_ENTER, entry);
}

static void stop_running_code(int signal_number) {
    (void)signal_number;
    stopper();
}

// That it was called is enough: the read fails with EINTR.
static void stop_reading(int signal_number) {
    (void)signal_number;
}

static void on_interrupt(void (*handler)(int), int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigaction(SIGINT, &action, NULL);
}

void editor_catch_interrupt(void (*stop)(void)) {
    stopper = stop;
    on_interrupt(stop_running_code, (int)SA_RESETHAND);
}

void editor_release_interrupt(void) {
    on_interrupt(stop_reading, 0);
}
