// Who made a commit, and what they called it.
#pragma once

#include "git/objects.h"

enum {
    COMMIT_TEXT_SIZE = 1001
};

// Each is valid UTF-8 with no control character, and is cut to fit.
struct commit {
    char author[COMMIT_TEXT_SIZE];
    char subject[COMMIT_TEXT_SIZE];
};

// It never waits for `git`, so it fails with SHA-256 ids, and for a commit that is very large.
bool commit_read(struct objects *objects, const struct layout *layout, const char *id,
                 struct commit *commit);
