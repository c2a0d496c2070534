// Watches the files under one root, with inotify where it can and by scanning where it cannot.
//
// Work happens in rounds. A round reads the queued events and scans what they call for; no further
// events are read until it ends. A barrier is a round that also looks at all that raises no events.
#pragma once

#include <uv.h>

#include "watch/journal.h"

// Scans this short are quicker on the loop than handed to a thread, and delay nobody.
enum {
    WATCHER_PATIENCE_NS = 2000000
};

struct watcher_options {
    const char *const *skipped_names; // Ends in NULL.
    bool use_git;
    bool polling;
    size_t max_watches, max_files;
    uint64_t patience_ns;      // How long a round may scan on the loop before it uses threads.
    uint64_t poll_interval_ms; // 0: unwatched directories are scanned only for barriers.

    // These run from the loop, and may use or close the watcher.
    void (*on_synced)(void *context, uint64_t ticket);
    void (*on_change)(void *context);
    void *context;
};

struct watcher_status {
    const char *state, *backend, *scan_reason;
    size_t files, directories, watches, scanned, unreadable, recoveries, history;
    const struct node *unreadable_example;
    int unreadable_error;
    bool root_missing;
    const char *git_error;
};

struct watcher;

// Starts the crawl in the background. Returns 0 or a libuv error.
int watcher_open(struct watcher **opened, uv_loop_t *loop, const char *root,
                 const struct watcher_options *options);

// Takes in every write that has completed. Returns 0 if that is done already, or else a ticket that
// on_synced gets when it is.
uint64_t watcher_sync(struct watcher *watcher);

struct journal *watcher_journal(struct watcher *watcher);
void watcher_forget(struct watcher *watcher, uint64_t revision);

// Writes the node's path into `buffer` and returns the part of it below the root.
const char *watcher_relative_path(const struct watcher *watcher, const struct node *node,
                                  char buffer[TREE_PATH_SIZE]);

bool watcher_ignores(struct watcher *watcher, const char *relative);

// What it points to is valid until the watcher next does any work.
struct watcher_status watcher_status(const struct watcher *watcher);

// No callback runs after this. The memory is freed from the loop, once background jobs have ended.
void watcher_close(struct watcher *watcher);
