#include "watch/filter.h"

#include <string.h>

#include "watch/directory.h"

static struct scope *own_scope(const struct node *node) {
    struct repository *repository = node->directory->repository;
    return repository && repository->scope.open ? &repository->scope : NULL;
}

static struct scope *nearest_scope(const struct node *node) {
    while (node && !own_scope(node)) {
        node = node->parent;
    }
    return node ? own_scope(node) : NULL;
}

static bool rules_exclude(const struct node *parent, const struct scope *scope, const char *path,
                          bool is_directory) {
    struct ignore_query query = {path, is_directory, scope->spelling.fold_case,
                                 scope->spelling.precompose};
    for (const struct node *node = parent;; node = node->parent) {
        enum ignore_verdict verdict = ignore_match(node->directory->rules, &query);
        if (verdict != IGNORE_UNDECIDED) {
            return verdict == IGNORE_EXCLUDED;
        }
        if (own_scope(node)) {
            return scope_match(scope, &query) == IGNORE_EXCLUDED;
        }
    }
}

struct filter_verdict filter_judge(const struct node *parent, const char *path, bool is_directory) {
    struct scope *scope = nearest_scope(parent);
    if (!scope) {
        return (struct filter_verdict){0};
    }
    // No rule can bring back what lies in an excluded directory, but a submodule starts afresh.
    bool inherited = parent->excluded && !own_scope(parent);
    bool excluded = inherited || rules_exclude(parent, scope, path, is_directory);
    return (struct filter_verdict){excluded, excluded && !scope_tracks(scope, path)};
}

bool filter_hides(const struct node *node) {
    char path[TREE_PATH_SIZE];
    tree_path(node, path);
    return filter_judge(node->parent, path, node->directory != NULL).hidden;
}

bool filter_ignores(const struct tree *tree, const char *relative) {
    const struct node *known = tree->root;
    if (strlen(relative) >= PATH_SIZE) {
        return false;
    }
    char path[TREE_PATH_SIZE];
    size_t root_length = tree_path(known, path);
    tree_path_append(path, root_length, relative);

    bool excluded = false;
    bool on_tree = true;
    char *name = path + root_length + 1;
    for (char *slash = strchr(name, '/'); slash; name = slash + 1, slash = strchr(name, '/')) {
        *slash = '\0';
        const struct node *node = on_tree ? tree_find(tree, known, name) : NULL;
        on_tree = node && node->directory;
        if (on_tree) {
            known = node;
        } else {
            excluded = excluded || filter_judge(known, path, true).excluded;
        }
        *slash = '/';
    }
    return excluded ? !scope_tracks(nearest_scope(known), path)
                    : filter_judge(known, path, false).hidden;
}
