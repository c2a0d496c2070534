// Lists the entries of a git index, as gitformat-index(5) lays them out.
//
// libgit2 builds every entry and checks the file's hash, which takes ten times as long, and each
// `git add` would make a step wait for it. It also refuses sparse, split and SHA-256 indexes.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct index_entry {
    const char *path; // Relative to the working tree. A sparse folder's ends in a slash.
    size_t repeated;  // So many of its first bytes are those of the entry visited before.
    bool unmerged;    // It is one side of a conflict.
    bool link;        // It is a symbolic link, whatever the working tree made of it.
};

typedef void index_visitor(void *context, const struct index_entry *entry);

// Returns whether the index could be read to its end. A missing one is empty. `id_size` is the
// repository's, as in struct layout. Safe on any thread.
bool index_read(const char *file, size_t id_size, index_visitor *visit, void *context);
