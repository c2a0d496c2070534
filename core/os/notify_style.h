// How libuv's file events differ from one system to the next.
#pragma once

#include <stdbool.h>

struct notify_style {
    const char *name;
    // One watch covers a whole tree. Where that is so, more would do harm: on Windows each keeps
    // the folders above it from being renamed, and on macOS each interrupts the others.
    bool recursive;
    // A folder that is said to have changed may stand for anything below it.
    bool merges_into_folders;
    char separator;
    const char *prefix; // Of a folder's path, as libuv is given it.
};

struct notify_style notify_style(void);
