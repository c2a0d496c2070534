// The watcher's picture of the disk, and how it is brought up to date.
//
// An event is never believed: it only says which name to look at. What is found there is compared
// with the picture, and the difference goes to the journal. Crawling, polling, a renamed folder and
// recovery from lost events are then all one operation, a scan of a directory and all below it.
// Only the loop's thread touches a view.
#pragma once

#include "git/scope.h"
#include "watch/journal.h"
#include "watch/listing.h"
#include "watch/notify.h"
#include "watch/tree.h"

// As a `quiet_until`: whatever is found is taken as it is, and nothing is reported.
#define VIEW_ALWAYS_QUIET INT64_MAX

// The scope of the root, or of a submodule or other repository below it.
struct repository {
    LIST_ENTRY(repository) link;
    struct node *node;
    struct scope scope;
    struct repository **borrower; // Set to NULL if the repository goes while its index is read.
};

struct directory {
    struct notify_watch watch; // First, so that a watch can be cast to its directory.
    int error;                 // Why it could not be listed.
    struct node *node;
    TAILQ_ENTRY(directory) in_queue, in_unwatched;
    bool queued, unwatched, merged;
    struct directory **borrower; // Set to NULL if the directory goes while it is being listed.
    int64_t quiet_until;         // Its next scan adopts files older than this without a report.
    struct ignore_rules *rules;  // Its .gitignore.
    uint64_t rules_version;
    struct repository *repository;
};

TAILQ_HEAD(directory_list, directory);

struct view {
    struct tree tree;
    struct journal journal;
    struct notify notify;
    char **skipped_names; // Ends in NULL.
    bool use_git;

    struct directory_list queue;     // To be scanned.
    struct directory_list unwatched; // Nothing tells of their changes, so each barrier scans them.
    LIST_HEAD(, repository) repositories;
    size_t queue_length, files, directories;

    // When the ignore rules or the index last changed. Older files that this uncovers are no news.
    int64_t uncovered_at;
};

// Starts with only the root, queued for a silent scan. `notify` is left without a descriptor.
void view_init(struct view *view, const char *root, const char *const *skipped_names, bool use_git);
void view_free(struct view *view);

// Forgets everything below the root, reporting nothing.
void view_clear(struct view *view);

void view_queue(struct view *view, struct directory *directory);
struct directory *view_dequeue(struct view *view);

// Takes in a directory's listing and queues its subdirectories. Its watch, if it is to have one,
// must have been added before the listing was read.
void view_merge(struct view *view, struct directory *directory, const struct listing *listing);

// Looks at one name. `written` reports a file even if a coarse clock left its version unchanged.
void view_examine(struct view *view, struct directory *directory, const char *name, bool written);

// Looks again at whatever a newly loaded index hides or uncovers below `node`.
void view_apply_index(struct view *view, struct node *node);
