// Finds a repository's folders, as gitrepository-layout(5) describes them.
//
// libgit2 refuses a repository that has an extension it does not know, and git keeps adding them.
// Few bear on what is read here, so all others are passed over.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Paths are absolute, free of links, and have no slash at their end, not even a top folder.
struct layout {
    char *top;      // The directory that holds .git.
    char *workdir;  // The same, unless core.worktree names another.
    char *own;      // Holds HEAD and the index.
    char *common;   // Holds what all worktrees share.
    size_t id_size; // 0 for an unknown kind of object id.
    bool has_worktree_config;
};

// Returns whether `directory` lies in a repository that has a working tree.
bool layout_find(struct layout *layout, const char *directory);

// Whether `directory` is the top of a linked worktree, be it half made or long pruned.
bool layout_is_linked_worktree(const char *directory);

void layout_free(struct layout *layout);
