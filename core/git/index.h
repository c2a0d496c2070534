// Lists the entries of a git index, as gitformat-index(5) lays them out.
//
// libgit2 builds every entry and checks the file's hash, which takes ten times as long, and each
// `git add` would make a step wait for it. It also refuses sparse, split and SHA-256 indexes.
#pragma once

#include "git/lookup.h"

enum {
    INDEX_STAT_SIZE = 40
};

// All of an entry but its name.
struct index_data {
    unsigned char stat[INDEX_STAT_SIZE]; // As stored: see index_field.
    unsigned char id[SHA256_SIZE];
    unsigned char stage; // Not 0 for a side of a conflict.
    bool intended;       // By `git add --intent-to-add`.
    bool skipped;        // It has the skip-worktree bit.
};

enum index_field {
    INDEX_CTIME,
    INDEX_CTIME_NS,
    INDEX_MTIME,
    INDEX_MTIME_NS,
    INDEX_DEVICE,
    INDEX_INODE,
    INDEX_MODE,
    INDEX_USER,
    INDEX_GROUP,
    INDEX_SIZE
};

static inline uint32_t index_field(const struct index_data *data, enum index_field field) {
    return (uint32_t)big_endian(data->stat + 4 * (size_t)field, 4);
}

struct index_entry {
    const char *path; // Relative to the working tree. A sparse folder's ends in a slash.
    size_t repeated;  // So many of its first bytes are those of the entry visited before.
    struct index_data data;
};

typedef void index_visitor(void *context, const struct index_entry *entry);

// Returns whether the index could be read to its end. A missing one is empty. `id_size` is the
// repository's, as in struct layout. Safe on any thread.
bool index_read(const char *file, size_t id_size, index_visitor *visit, void *context);
