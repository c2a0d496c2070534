// A whole index in memory, for many questions after one pass over its file.
#pragma once

#include <uv.h>

#include "git/index.h"
#include "git/layout.h"
#include "git/spelling.h"

struct named_entry {
    char *path;
    struct index_data data;
};

struct entries {
    struct named_entry *items; // By name, and then by stage.
    size_t count, capacity;
    size_t id_size;
    struct spelling spelling;
    uv_timespec_t written;
};

// Returns whether the index could be read to its end. Free the entries whatever the result.
bool entries_load(struct entries *entries, const struct layout *layout);

// The first entry for a name as the disk spells it, or NULL.
const struct named_entry *entries_find(const struct entries *entries, const char *path);

bool entries_begin_with(const struct entries *entries, const char *prefix);

// Whether a file with this stat data is sure to have the entry's content.
bool entries_vouch_for(const struct entries *entries, const struct named_entry *entry,
                       const uv_stat_t *info);

// Leaves them empty.
void entries_free(struct entries *entries);
