// The system's word that something has changed in a directory.
//
// libuv's own uv_fs_event will not do: it hides a queue overflow, and cannot be drained on demand.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <uv.h>

enum notify_kind {
    NOTIFY_WRITTEN,  // The named file was written to.
    NOTIFY_TOUCHED,  // The name appeared, vanished or may have changed.
    NOTIFY_MOVED,    // The watched directory itself was moved.
    NOTIFY_DROPPED,  // Its watch ended: it was deleted or unmounted.
    NOTIFY_OVERFLOW, // Events were lost. There is no watch or name.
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
extern const char NOTIFY_BACKEND[];

// How many watches the kernel allows this user; 0 if it does not say.
size_t notify_kernel_limit(void);

// Returns NULL if the system refuses.
struct notify *notify_open(uv_loop_t *loop, void (*on_events)(void *context), void *context);

// While it listens, which at first it does not, the loop calls `on_events` if any are queued.
void notify_listen(struct notify *notify, bool listen);

// Starts watching, on any thread. Returns an id to pass to notify_adopt, or a libuv error:
// UV_ENOSPC when the kernel has no watches left.
int notify_add(const struct notify *notify, const char *directory);

// Gives the id to `watch` in place of its own, or ends it if `watch` is NULL. One directory under
// two names has one id: the first owner keeps it, and the second is left with none.
void notify_adopt(struct notify *notify, struct notify_watch *watch, int id);

void notify_remove(struct notify *notify, struct notify_watch *watch);

// How many watches have been adopted and not removed.
size_t notify_count(const struct notify *notify);

// Handles every event that is queued now, and so every write that has completed.
void notify_drain(struct notify *notify, notify_handler *handle, void *context);

// Takes it off the loop for good. Threads may go on adding watches.
void notify_stop(struct notify *notify);

// Stops it, ends all watches at once and frees it. No thread may be adding one.
void notify_close(struct notify *notify);
