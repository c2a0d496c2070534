// Plays the recursive file events of Windows and macOS to libuv's back end, from real inotify
// events.
#pragma once

#include <stdatomic.h>

enum played_system {
    PLAY_NOTHING, // libuv's own events, with a watch for each folder.
    PLAY_WINDOWS,
    PLAY_MACOS
};

// The thread that takes the events reads these at any time.
extern struct system_events {
    _Atomic enum played_system system;
    atomic_bool folds_case;   // Events spell names in capitals, and lstat takes any case.
    atomic_int merges_every;  // So many events apart, one names only the folder, as on macOS.
    atomic_int swallows;      // So many of the next events never come.
    atomic_bool holds_back;   // Events wait until this is false again.
    atomic_int refusal;       // The libuv error with which a watch fails to start.
    atomic_int open_watches;  // Counted here, for the test to read.
    atomic_bool recalls_root; // FSEvents tells of what was done just before its stream began.
} system_events;
