// A linked worktree below the root is another checkout, and is left out like an ignored folder.
#pragma once

#include "watch/directory.h"

// Whether the directory with this listing is the top of one. If so, it is marked.
bool worktree_recognise(struct directory *directory, const struct listing *listing);

// Whether a directory that was marked is still to be left out. `path` is its own.
bool worktree_remains(struct directory *directory, const char *path);
