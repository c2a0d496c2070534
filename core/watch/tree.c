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
    for (struct node *node = parent->first_child; node; node = node->next_sibling) {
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
    *tree = (struct tree){.root = new_node(root)};
    size_t last = strlen(root) - 1;
    if (root[last] == '/') {
        tree->root->name[last] = '\0';
    }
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

const struct node *tree_find_path(const struct tree *tree, const char *relative) {
    char *names = alloc_string(relative);
    const struct node *node = tree->root;
    char *name = names;
    for (char *slash = strchr(name, '/'); node && slash; slash = strchr(name, '/')) {
        *slash = '\0';
        node = tree_find(tree, node, name);
        name = slash + 1;
    }
    node = node ? tree_find(tree, node, name) : NULL;
    free(names);
    return node;
}

void tree_expect(const struct tree *tree, const struct node *parent, const char *name) {
    __builtin_prefetch(*bucket(tree, parent, name));
}

static void add_child(struct node *parent, struct node *node) {
    node->parent = parent;
    node->next_sibling = parent->first_child;
    if (node->next_sibling) {
        node->next_sibling->reached_from = &node->next_sibling;
    }
    node->reached_from = &parent->first_child;
    parent->first_child = node;
}

static void remove_child(struct node *node) {
    *node->reached_from = node->next_sibling;
    if (node->next_sibling) {
        node->next_sibling->reached_from = node->reached_from;
    }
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
    add_child(parent, node);
    put_in_bucket(tree, node);
    return node;
}

void tree_release(struct tree *tree, struct node *node) {
    while (node->parent && !node->version && !node->directory && !node->latest &&
           !node->first_child) {
        struct node *parent = node->parent;
        struct node **link = bucket(tree, parent, node->name);
        while (*link != node) {
            link = &(*link)->next_in_bucket;
        }
        *link = node->next_in_bucket;
        remove_child(node);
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

static size_t put(char *path, size_t length, const char *text) {
    size_t added = strlen(text);
    memcpy(path + length, text, added + 1);
    return length + added;
}

size_t tree_path(const struct node *node, char path[TREE_PATH_SIZE]) {
    if (!node->parent) {
        return put(path, 0, node->name);
    }
    return tree_path_append(path, tree_path(node->parent, path), node->name);
}

void tree_folder_path(const struct node *node, char path[TREE_PATH_SIZE]) {
    size_t length = tree_path(node, path);
    if (length == path_volume_length(path)) {
        put(path, length, "/");
    }
}

size_t tree_path_append(char path[TREE_PATH_SIZE], size_t length, const char *name) {
    path[length] = '/';
    return put(path, length + 1, name);
}
