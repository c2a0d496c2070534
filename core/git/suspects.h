// The files that `git status` may have to list: all but those that ids and stat data clear.
#pragma once

#include "git/entries.h"
#include "git/repo.h"

struct suspects {
    struct repo *repo;
    const struct entries *entries;
    // Where to look: names with a slash at their end, or "" for everywhere. The list ends in NULL.
    const char *const *folders;
    void (*visit)(void *context, const char *name); // It may be told of one twice.
    void *context;
};

// Those whose entry is not the one in HEAD's `tree`, which is "" before the first commit.
void suspects_visit_staged(const struct suspects *suspects, const char *tree);

// Those for which the index cannot vouch.
void suspects_visit_touched(const struct suspects *suspects);

// At most `limit` that are neither tracked, nor ignored, nor in another repository.
void suspects_visit_untracked(const struct suspects *suspects, size_t limit);
