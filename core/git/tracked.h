// Which paths a git index tracks, and the directories that hold them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tracked {
    uint64_t *keys; // An open-addressed set, with 0 for a free slot.
    size_t count, capacity;
    bool fold_case;
    bool damaged; // The index could not be read to its end, so paths may be missing.
};

// Safe on any thread. A missing index tracks nothing. `id_size` is the repository's, as in struct
// layout, and `fold_case` as in struct spelling.
struct tracked tracked_load(const char *index_file, size_t id_size, bool fold_case);

// `path` is relative to the working tree.
bool tracked_has(const struct tracked *tracked, const char *path);

void tracked_free(struct tracked *tracked);
