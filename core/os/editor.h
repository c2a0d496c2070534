// Line editing and Ctrl-C, on standard input and output, which must be a terminal. A process has
// one terminal, and so one editor. All text is UTF-8.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// What Tab does: it inserts `insertion`, or else shows `listing`. Either may be NULL.
struct completion {
    const char *insertion;
    const char *listing;
};

// Gets the line up to the cursor. The strings that it gives must last until its next call.
typedef struct completion editor_completer(const char *typed, size_t size);

bool editor_open(int history_lines);
void editor_close(void);

// Gives a line with its newline, which lasts until the next call. It gives NULL at the end of
// input, and at Ctrl-C, when it also sets `*interrupted`.
const char *editor_read(const char *prompt, editor_completer *complete, bool *interrupted);

// Adds a line to those that Up and Ctrl-R reach.
void editor_remember(const char *entry);

// The next Ctrl-C calls `stop`, in a signal handler or on another thread, and the one after that
// ends the process.
void editor_catch_interrupt(void (*stop)(void));

// Once this returns `stop` is not called, and Ctrl-C only interrupts `editor_read`.
void editor_release_interrupt(void);
