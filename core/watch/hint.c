#include "watch/hint.h"

#include "alloc.h"

static void follow_unknown(struct view *view, struct directory *directory, const char *name) {
    view_queue_shallow(view, directory);
    const struct node *node = tree_find(&view->tree, directory->node, name);
    if (!directory->shallow || (node && node->presumed) || strlen(name) >= TREE_NAME_SIZE) {
        return;
    }
    char path[TREE_PATH_SIZE];
    tree_path_append(path, tree_path(directory->node, path), name);
    struct entry entry = {.name = name};
    if (listing_examine(path, &entry) == 0 && entry.is_directory) {
        tree_find_or_add(&view->tree, directory->node, name)->presumed = true;
    }
}

// Returns the directory in which the path goes on, or NULL once the hint is dealt with.
static struct directory *follow_name(struct view *view, struct directory *directory,
                                     const char *name, bool is_last, bool below) {
    struct node *node = tree_find(&view->tree, directory->node, name);
    bool is_whole = is_last && below;
    if (view_skips(view, directory, name)) {
        if (is_whole) {
            view_examine(view, directory, name, false); // A repository may have come or gone.
        }
    } else if (!node || !(node->version || node->directory)) {
        follow_unknown(view, directory, name);
    } else if (node->version || is_whole) {
        view_examine(view, directory, name, false);
    } else if (!is_last && !node->hidden) {
        return node->directory;
    }
    return NULL;
}

void hint_follow(struct view *view, const char *path, bool below) {
    char *names = alloc_string(path);
    struct directory *directory = view->tree.root->directory;
    for (char *name = names; directory && !directory->error;) {
        char *end = name + strcspn(name, "/");
        bool is_last = *end == '\0';
        *end = '\0';
        directory = follow_name(view, directory, name, is_last, below);
        name = end + 1;
    }
    free(names);
}
