// The kernel's change events. This is the watcher's only tie to Linux.
//
// libuv's own uv_fs_event will not do: it hides a queue overflow, and cannot be drained on demand.
#pragma once

#include <stdbool.h>
#include <stddef.h>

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

struct notify {
    int descriptor; // Negative when there is none.
    void *watches;  // A tsearch tree, by id.
    size_t count;
};

typedef void notify_handler(void *context, enum notify_kind kind, struct notify_watch *watch,
                            const char *name);

// How many watches the kernel allows this user; 0 if it does not say.
size_t notify_kernel_limit(void);

// Returns a descriptor for `struct notify`, or a libuv error.
int notify_open(void);

// Starts watching, on any thread. Returns a libuv error, or an id to pass to notify_adopt.
int notify_add(int descriptor, const char *directory);

// Gives the id to `watch` in place of its own, or ends it if `watch` is NULL. One directory under
// two names has one id: the first owner keeps it, and the second is left with none.
void notify_adopt(struct notify *notify, struct notify_watch *watch, int id);

void notify_remove(struct notify *notify, struct notify_watch *watch);

// Handles every event that is queued now, and so every write that has completed.
void notify_drain(struct notify *notify, notify_handler *handle, void *context);

// Ends all watches at once. Removing them afterwards only updates the count.
void notify_close(struct notify *notify);
