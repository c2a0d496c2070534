// Whether ignore rules exclude a path, for callers that have no watcher.
#pragma once

#include "git/scope.h"

struct rule_chain;

// Set the first members, and leave the others zero. The .gitignore files on the way to one path
// are kept for the next, so paths are best asked about in order.
struct exclusion {
    const struct scope *top;        // That of the working tree's top.
    struct ignore_rules *strongest; // Or NULL. It is freed with the rest.
    bool only_strongest;

    struct rule_chain *chain;
    char *last_path;
};

// `path` is absolute.
bool exclusion_applies(struct exclusion *exclusion, const char *path, bool is_directory);

void exclusion_free(struct exclusion *exclusion);
