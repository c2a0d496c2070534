// How git matches a name from the disk with the one that it has stored.
#pragma once

#include "git/config.h"

struct spelling {
    bool fold_case;  // core.ignorecase, which is about ASCII letters only.
    bool precompose; // core.precomposeunicode.
};

struct spelling spelling_from(const struct config *config);

// The name that git has, or would have, for a path in the working tree. The caller frees it.
char *spelling_in_git(const struct layout *layout, const char *path);
