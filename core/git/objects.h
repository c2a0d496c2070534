// What was committed: files, trees and commits.
#pragma once

#include <git2.h>

#include "git/cat_file.h"
#include "git/layout.h"

enum {
    OBJECTS_LARGEST = 64 << 20 // As a `limit`, more than any real tree or tag.
};

struct tree_item {
    const char *name;
    const unsigned char *id;
    uint32_t mode;
};

// Starts as all zeros, and opens what it needs on the first read.
struct objects {
    git_repository *store; // Only the object database, so that no extension gets it refused.
    struct cat_file sha256;
    const char *problem; // Why the last read failed.
};

// LOOKUP_ABSENT if the commit is gone or has no such file.
enum lookup objects_read_file(struct objects *objects, const struct layout *layout,
                              const char *commit, const char *path, struct blob *blob);

// Any object, by its id or an unambiguous start of that. A NUL follows its content. With SHA-1
// ids, one of more than `limit` bytes is not read, and counts as absent.
enum lookup objects_read(struct objects *objects, const struct layout *layout, const char *id,
                         size_t limit, struct blob *blob);

// Takes the item of a tree that starts at `*at`, and moves that on. False at the end.
bool objects_next_item(const struct blob *tree, size_t id_size, size_t *at, struct tree_item *item);

void objects_close(struct objects *objects);
