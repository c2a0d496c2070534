// Watches the files under one root, by events where it can and by scanning where it cannot.
//
// Work happens in rounds. A round reads the queued events and scans what they call for; no further
// events are read until it ends. A barrier is a round that first waits for events that are on
// their way, and also looks at all that raises none.
#pragma once

#include <uv.h>

#include "watch/journal.h"

// Scans this short are quicker on the loop than handed to a thread, and delay nobody.
enum {
    WATCHER_PATIENCE_NS = 2000000
};

struct watcher_options {
    const char *const *skipped_names; // Ends in NULL.
    bool use_git;                     // Leave out what git ignores.
    bool polling;                     // Ask the system for no events.
    size_t max_watches;               // Directories beyond this many are scanned at each barrier.
    size_t max_files;          // With more files than this, or more directories, it gives up.
    uint64_t patience_ns;      // How long a round may scan on the loop before it uses threads.
    uint64_t poll_interval_ms; // 0: unwatched directories are scanned only for barriers.

    // These run from the loop, and may use or close the watcher.
    void (*on_synced)(void *context, uint64_t ticket);
    void (*on_change)(void *context);
    void *context;
};

struct watcher_status {
    const char *state;   // "crawling", "ready" or "too_large".
    const char *backend; // "polling", or the system's name for its events.
    size_t files, directories, watches;
    size_t scanned;                        // Readable directories that have no watch.
    const char *scan_reason;               // Why they have none; NULL while `scanned` is 0.
    size_t recoveries;                     // How often the whole tree had to be scanned again.
    size_t history;                        // Records in the journal.
    size_t unreadable;                     // Directories that could not be listed.
    const struct node *unreadable_example; // One of those, if there are any,
    int unreadable_error;                  // and its libuv error.
    bool root_missing;
    const char *git_error; // NULL unless some repository's rules or index cannot be used.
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

// Whether a file that events should tell of differs from what the watcher knows of it. If so,
// `*version` is the one on disk.
bool watcher_unnoticed(const struct watcher *watcher, const char *relative, uint64_t *version);

// Whether a regular file has the version `token`, has no record after `revision`, and is sure to
// get one with its next change. That holds until `watcher_lapses` rises.
bool watcher_covers(const struct watcher *watcher, const char *relative, const char *token,
                    uint64_t revision);
uint64_t watcher_lapses(const struct watcher *watcher);

// Has the next barrier scan everything, since `known` files have changed with no event. After a
// doubt that `is_repeated`, all barriers do so once such a scan has found more changes than were
// known.
void watcher_doubt_events(struct watcher *watcher, size_t known, bool is_repeated);

bool watcher_ignores(struct watcher *watcher, const char *relative);

// What it points to is valid until the watcher next does any work.
struct watcher_status watcher_status(const struct watcher *watcher);

// No callback runs after this. The memory is freed from the loop, once background jobs have ended.
void watcher_close(struct watcher *watcher);
