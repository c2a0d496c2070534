// Applies git's ignore rules to a tree: each .gitignore on the way up, then the repository's scope.
#pragma once

#include "watch/tree.h"

struct filter_verdict {
    bool excluded, hidden; // As in struct node.
};

// Judges the entry of `parent` whose absolute path is `path`.
struct filter_verdict filter_judge(const struct node *parent, const char *path, bool is_directory);

// Whether a node of the tree should be hidden now.
bool filter_hides(const struct node *node);

// Whether git ignores the file at `relative`, which the tree need not know.
bool filter_ignores(const struct tree *tree, const char *relative);
