// The names under a root as last seen, each found from its parent in constant time.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

// A node's parent could be listed, so its path is shorter than PATH_MAX. One name more fits here.
enum {
    TREE_PATH_SIZE = 2 * PATH_MAX
};

// A name that is a file, a directory, or neither: gone, but still wanted by the journal.
struct node {
    struct node *parent;
    struct node *next_in_bucket;
    LIST_ENTRY(node) sibling;
    LIST_HEAD(, node) children;
    struct directory *directory; // Set while it is a directory.
    uint64_t version;            // VERSION_ABSENT unless it is a file.
    struct change *latest;       // Its newest record in the journal.
    bool excluded;               // Git's rules match it, or a directory above it.
    bool hidden;                 // Excluded and not tracked: never reported, never entered.
    bool listed;                 // Scratch, while its parent's listing is merged.
    char name[];
};

struct tree {
    struct node *root; // Named by its absolute path; "" for the root of the file system.
    struct node **buckets;
    size_t bucket_count; // A power of two, and at least `node_count`.
    size_t node_count;   // Without the root, which is in no bucket.
};

void tree_init(struct tree *tree, const char *root);

// Every node but the root must have been released.
void tree_free(struct tree *tree);

struct node *tree_find(const struct tree *tree, const struct node *parent, const char *name);
struct node *tree_find_or_add(struct tree *tree, struct node *parent, const char *name);

// A hint that the name is about to be looked up. Given many in a row, the cache misses overlap.
void tree_expect(const struct tree *tree, const struct node *parent, const char *name);

// Frees the node if it is gone and nothing refers to it, and then its parents likewise.
void tree_release(struct tree *tree, struct node *node);

// Gives the memory of released nodes back to the system, once only the root is left.
void tree_shrink(struct tree *tree);

// Writes the node's absolute path and returns its length.
size_t tree_path(const struct node *node, char path[TREE_PATH_SIZE]);

// Puts `/name` after the first `length` bytes of `path` and returns the new length.
size_t tree_path_append(char path[TREE_PATH_SIZE], size_t length, const char *name);
