#include "watch/tree.h"

#include "alloc.h"
#include "os/memory.h"
#include "table_key.h"

enum {
    FIRST_BUCKET_COUNT = 256
};

static struct node *new_node(const char *name) {
    size_t size = strlen(name) + 1;
    struct node *node = alloc_zeroed(sizeof *node + size);
    memcpy(node->name, name, size);
    return node;
}

static struct node **bucket(const struct tree *tree, const struct node *parent, const char *name) {
    uint64_t key = table_key((uintptr_t)parent, name, strlen(name));
    return &tree->buckets[key & (tree->bucket_count - 1)];
}

static void put_in_bucket(struct tree *tree, struct node *node) {
    struct node **head = bucket(tree, node->parent, node->name);
    node->next_in_bucket = *head;
    *head = node;
}

static void put_all_below(struct tree *tree, struct node *parent) {
    for (struct node *node = LIST_FIRST(&parent->children); node; node = LIST_NEXT(node, sibling)) {
        put_in_bucket(tree, node);
        put_all_below(tree, node);
    }
}

static void set_bucket_count(struct tree *tree, size_t count) {
    free(tree->buckets);
    tree->buckets = alloc_zeroed(count * sizeof(struct node *));
    tree->bucket_count = count;
    put_all_below(tree, tree->root);
}

void tree_init(struct tree *tree, const char *root) {
    *tree = (struct tree){.root = new_node(strcmp(root, "/") == 0 ? "" : root)};
    set_bucket_count(tree, FIRST_BUCKET_COUNT);
}

void tree_free(struct tree *tree) {
    free(tree->root);
    free(tree->buckets);
}

struct node *tree_find(const struct tree *tree, const struct node *parent, const char *name) {
    struct node *node = *bucket(tree, parent, name);
    while (node && (node->parent != parent || strcmp(node->name, name) != 0)) {
        node = node->next_in_bucket;
    }
    return node;
}

void tree_expect(const struct tree *tree, const struct node *parent, const char *name) {
    __builtin_prefetch(*bucket(tree, parent, name));
}

struct node *tree_find_or_add(struct tree *tree, struct node *parent, const char *name) {
    struct node *node = tree_find(tree, parent, name);
    if (node) {
        return node;
    }
    if (++tree->node_count > tree->bucket_count) {
        set_bucket_count(tree, tree->bucket_count * 4);
    }
    node = new_node(name);
    node->parent = parent;
    LIST_INSERT_HEAD(&parent->children, node, sibling);
    put_in_bucket(tree, node);
    return node;
}

void tree_release(struct tree *tree, struct node *node) {
    while (node->parent && !node->version && !node->directory && !node->latest &&
           LIST_EMPTY(&node->children)) {
        struct node *parent = node->parent;
        struct node **link = bucket(tree, parent, node->name);
        while (*link != node) {
            link = &(*link)->next_in_bucket;
        }
        *link = node->next_in_bucket;
        LIST_REMOVE(node, sibling);
        tree->node_count--;
        free(node);
        node = parent;
    }
}

void tree_shrink(struct tree *tree) {
    if (tree->bucket_count > FIRST_BUCKET_COUNT) {
        set_bucket_count(tree, FIRST_BUCKET_COUNT);
        memory_release();
    }
}

size_t tree_path(const struct node *node, char path[TREE_PATH_SIZE]) {
    if (!node->parent) {
        return (size_t)(stpcpy(path, node->name) - path);
    }
    return tree_path_append(path, tree_path(node->parent, path), node->name);
}

size_t tree_path_append(char path[TREE_PATH_SIZE], size_t length, const char *name) {
    path[length] = '/';
    return (size_t)(stpcpy(path + length + 1, name) - path);
}
