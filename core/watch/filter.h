// Applies git's ignore rules to a view: each .gitignore on the way up, then the repository's scope.
#pragma once

#include "watch/view.h"

struct filter_verdict {
    bool excluded, hidden; // As in struct node.
};

// Judges the entry of `parent` whose absolute path is `path`.
struct filter_verdict filter_judge(const struct node *parent, const char *path, bool is_directory);

// Whether a node of the view should be hidden now.
bool filter_hides(const struct node *node);

// Whether git ignores the file at `relative`, which the view need not know.
bool filter_ignores(struct view *view, const char *relative);

// Tells the filter what a directory's .gitignore is now. Returns whether that is a change.
bool filter_set_rules(struct view *view, struct directory *directory, const struct entry *file);

// Tells the filter whether a directory has a .git.
void filter_set_repository(struct view *view, struct directory *directory, bool present);

// Looks at the rule files and indexes that raise no events, and queues what their changes affect.
void filter_refresh(struct view *view);
