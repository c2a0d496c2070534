// Which files changed when, kept so that any revision can be compared with the present.
//
// Changes share one revision until somebody is handed its number. So a file that comes and goes
// between two readers leaves nothing behind, and one written a million times has a single record.
#pragma once

#include "watch/list.h"
#include "watch/tree.h"

enum change_action {
    CHANGE_CREATED,
    CHANGE_MODIFIED,
    CHANGE_DELETED
};

struct change {
    struct list_link order;
    struct change *older, *newer; // Of the same file.
    struct node *node;
    uint64_t revision;
    uint64_t before; // The version that the file had until this revision.
    uint64_t at;     // uv_hrtime() when it was noticed.
};

// All zeros is an empty one.
struct journal {
    struct list changes; // Oldest first.
    size_t count;
    uint64_t sealed;       // The latest revision handed out.
    uint64_t total;        // How often anything was ever recorded.
    uint64_t total_sealed; // `total` when that revision was handed out.
};

typedef void journal_visitor(void *context, const struct change *latest, enum change_action action);

// Notes that `node` went from version `before` to the one it has now. VERSION_UNKNOWN stands for a
// file that existed and differed.
void journal_record(struct journal *journal, struct node *node, uint64_t before);

// Returns a revision that covers everything recorded so far and nothing recorded later.
uint64_t journal_seal(struct journal *journal);

// Visits the files that differ from `revision`, latest first.
void journal_since(const struct journal *journal, uint64_t revision, journal_visitor *visit,
                   void *context);

// Drops the records up to `revision`, and the nodes that only they kept.
void journal_forget(struct journal *journal, struct tree *tree, uint64_t revision);
