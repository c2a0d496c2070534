// Which paths a git index tracks, and the directories that hold them, in eight bytes a path.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tracked {
    uint64_t *keys; // Sorted.
    size_t count;
    char *error; // Why the index could not be read, or NULL.
};

// Slow for a large index, and safe on any thread. A missing index tracks nothing.
struct tracked tracked_load(const char *index_file);

// `path` is relative to the working tree.
bool tracked_has(const struct tracked *tracked, const char *path);

void tracked_free(struct tracked *tracked);
