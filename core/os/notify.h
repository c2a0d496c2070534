// The system's word that something has changed in a directory.
//
// Linux has inotify, which is exact and can be drained on demand. Elsewhere libuv's events are
// hints, and a flush has to wait for them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <uv.h>

enum notify_kind {
    NOTIFY_WRITTEN,  // The named file was written to.
    NOTIFY_TOUCHED,  // The name appeared, vanished or may have changed.
    NOTIFY_MOVED,    // The watched directory itself was moved.
    NOTIFY_DROPPED,  // Its watch ended: it was deleted or unmounted.
    NOTIFY_ACCESS,   // Its permissions may have changed.
    NOTIFY_OVERFLOW, // Events were lost. There is no watch or name.

    // These have no watch either. A hint's name is a path from the root.
    NOTIFY_HINT_AT,    // What has that name may have changed.
    NOTIFY_HINT_BELOW, // And so may anything below it.
    NOTIFY_UNSURE,     // A flush could not tell whether all events have come.
};

// Embedded in whatever stands for the directory.
struct notify_watch {
    int id; // 0 while there is none.
};

// A set of watches and the queue of their events. Except in notify_add and notify_adopt, NULL will
// do for a set that is always empty.
struct notify;

typedef void notify_handler(void *context, enum notify_kind kind, struct notify_watch *watch,
                            const char *name);

// What users know this system's mechanism as.
const char *notify_backend(void);

// Whether every completed write to a watched file is sure to have its event in the queue.
bool notify_is_exact(void);

// How many watches the kernel allows this user; 0 if it does not say.
size_t notify_kernel_limit(void);

// For watches on `root` and below it. Returns NULL if the system refuses.
struct notify *notify_open(uv_loop_t *loop, const char *root, void (*on_events)(void *context),
                           void *context);

// While it listens, which at first it does not, the loop calls `on_events` if any are queued.
void notify_listen(struct notify *notify, bool listen);

// Starts watching the root, or a directory whose parent is watched, on any thread. Returns an id to
// pass to notify_adopt, or a libuv error: UV_ENOSPC when the kernel has no watches left, and
// UV_ENOTSUP when the file system has no events.
int notify_add(const struct notify *notify, const char *directory);

// Gives the id to `watch` in place of its own, or ends it if `watch` is NULL. With inotify, one
// directory under two names has one id: the first owner keeps it, and the second is left with none.
void notify_adopt(struct notify *notify, struct notify_watch *watch, int id);

void notify_remove(struct notify *notify, struct notify_watch *watch);

// How many watches have been adopted and not removed.
size_t notify_count(const struct notify *notify);

// Returns true if the queue holds the events of every write that has completed. If not, it stops
// listening, and the loop calls `on_events` once the queue does.
bool notify_flush(struct notify *notify);

// Whether flushes have given up on events for now, so that each ends as NOTIFY_UNSURE.
bool notify_is_deaf(struct notify *notify);

// Handles every event that is queued now.
void notify_drain(struct notify *notify, notify_handler *handle, void *context);

// Takes it off the loop for good. Threads may go on adding watches.
void notify_stop(struct notify *notify);

// Stops it, ends all watches at once and frees it. No thread may be adding one.
void notify_close(struct notify *notify);
