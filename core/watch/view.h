// The watcher's picture of the disk, and how it is brought up to date.
//
// An event is never believed: it only says which name to look at. What is found there is compared
// with the picture, and the difference goes to the journal. Crawling, polling, a renamed folder and
// recovery from lost events are then all one operation, a scan of a directory and all below it.
// Only the loop's thread touches a view.
#pragma once

#include "watch/directory.h"
#include "watch/journal.h"

// As a `quiet_until`: whatever is found is taken as it is, and nothing is reported.
#define VIEW_ALWAYS_QUIET INT64_MAX

struct view {
    struct tree tree;
    struct journal journal;
    struct notify *notify; // NULL if no events are to be had.
    char **skipped_names;  // Ends in NULL.
    bool use_git;          // If not, no directory has rules or a repository.

    struct list queue;     // Directories to be scanned.
    struct list unwatched; // Nothing tells of their changes, so each barrier scans them.
    struct list repositories;
    size_t queue_length;
    size_t files, directories; // Those that are not hidden. The root counts.

    // Rises whenever a known file may from now on change, or go out of reach, with no record.
    uint64_t lapses;

    // When the ignore rules or the index last changed. Older files that this uncovers are no news.
    int64_t uncovered_at;
};

// Starts with only the root, queued for a silent scan. The view closes `notify`, once given one.
void view_init(struct view *view, const char *root, const char *const *skipped_names, bool use_git);
void view_free(struct view *view);

// Forgets everything below the root, reporting nothing, and closes `notify`.
void view_clear(struct view *view);

void view_queue(struct view *view, struct directory *directory);

// Queues it for a listing of its own, which goes deeper only where that shows a need.
void view_queue_shallow(struct view *view, struct directory *directory);

struct directory *view_dequeue(struct view *view);

// Whether the name is left out wherever it appears.
bool view_skips(const struct view *view, const struct directory *directory, const char *name);

// Takes in a directory's listing and queues its subdirectories. Its watch, if it is to have one,
// must have been added before the listing was read.
void view_merge(struct view *view, struct directory *directory, const struct listing *listing);

// Looks at one name. `written` reports a file even if a coarse clock left its version unchanged.
void view_examine(struct view *view, struct directory *directory, const char *name, bool written);

// Looks at the rule files and indexes that raise no events, and queues what their changes affect.
void view_refresh_repositories(struct view *view);

// Looks again at whatever a newly loaded index hides or uncovers below `node`.
void view_apply_index(struct view *view, struct node *node);
