// The names under a root as last seen, each found from its parent in constant time.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "os/path.h"

// A node's parent could be listed, so its path is shorter than PATH_SIZE. One name more fits here.
enum {
    TREE_NAME_SIZE = PATH_SIZE / 2,
    TREE_PATH_SIZE = 2 * PATH_SIZE
};

// A name that is a file, a directory, or neither: gone, but still wanted by the journal.
struct node {
    struct node *parent;
    struct node *next_in_bucket;
    struct node *next_sibling;
    struct node **reached_from; // Its parent's `first_child`, or a sibling's `next_sibling`.
    struct node *first_child;
    struct directory *directory; // Set while it is a directory.
    uint64_t version;            // VERSION_ABSENT unless it is a file.
    struct change *latest;       // Its newest record in the journal.
    bool excluded;               // Git's rules match it, or a directory above it.
    bool hidden;                 // Ignored, or a worktree: never reported, never entered.
    bool listed;                 // Scratch, while its parent's listing is merged.
    bool presumed; // A hint led to a folder of this name, which no listing has confirmed yet.
    char name[];
};

struct tree {
    struct node *root; // Named by its absolute path, with no slash at its end: "" for `/`.
    struct node **buckets;
    size_t bucket_count; // A power of two, and at least `node_count`.
    size_t node_count;   // Without the root, which is in no bucket.
};

void tree_init(struct tree *tree, const char *root);

// Every node but the root must have been released.
void tree_free(struct tree *tree);

struct node *tree_find(const struct tree *tree, const struct node *parent, const char *name);
const struct node *tree_find_path(const struct tree *tree, const char *relative);
struct node *tree_find_or_add(struct tree *tree, struct node *parent, const char *name);

// A hint that the name is about to be looked up. Given many in a row, the cache misses overlap.
void tree_expect(const struct tree *tree, const struct node *parent, const char *name);

// Frees the node if it is gone and nothing refers to it, and then its parents likewise.
void tree_release(struct tree *tree, struct node *node);

// Gives the memory of released nodes back to the system, once only the root is left.
void tree_shrink(struct tree *tree);

// Writes the node's absolute path and returns its length.
size_t tree_path(const struct node *node, char path[TREE_PATH_SIZE]);

// As tree_path, but a top folder such as `/` or `C:/` keeps its slash, so that it can be opened.
void tree_folder_path(const struct node *node, char path[TREE_PATH_SIZE]);

// Puts `/name` after the first `length` bytes of `path` and returns the new length.
size_t tree_path_append(char path[TREE_PATH_SIZE], size_t length, const char *name);
