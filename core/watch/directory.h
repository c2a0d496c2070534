// What a view keeps for a node that is a directory: its watch, its scans and its part in git.
#pragma once

#include "git/scope.h"
#include "os/notify.h"
#include "watch/list.h"
#include "watch/listing.h"
#include "watch/tree.h"

// The scope of the root, or of a submodule or other repository below it.
struct repository {
    struct list_link link;
    struct node *node; // The directory at its top.
    struct scope scope;
    struct repository **borrower; // Set to NULL if the repository goes while its index is read.
};

struct directory {
    struct notify_watch watch; // First, so that a watch can be cast to its directory.
    int error;                 // Why it could not be listed; 0 if it could.
    struct node *node;
    struct list_link in_queue, in_unwatched;
    bool queued;    // It is in the view's `queue`.
    bool shallow;   // The scan that is due need not go on to the subdirectories that are known.
    bool shared;    // It is on a mount that tells nothing of other machines' writes.
    bool unwatched; // It is in the view's `unwatched`.
    bool merged;    // Its node's children come from a listing.
    struct directory **borrower;   // Set to NULL if the directory goes while it is being listed.
    int64_t quiet_until;           // Its next scan adopts files older than this without a report.
    struct ignore_rules *rules;    // Its .gitignore; NULL if it has none.
    uint64_t rules_version;        // Of the file that `rules` came from.
    struct repository *repository; // Set while it is the top of one.
    uint64_t worktree; // Not 0 while it is left out as a linked worktree: which folder that was.
};

// Takes in what its .gitignore is now. Returns whether that is a change.
bool directory_set_rules(struct directory *directory, const struct entry *file);

// Makes it the top of a repository, which joins `repositories`, unless it is one already.
void directory_open_repository(struct directory *directory, struct list *repositories);

// Does nothing unless it is the top of one.
void directory_close_repository(struct directory *directory, struct list *repositories);
