// A cookie is a folder that is made and removed at once, for the sake of its event: when that
// arrives, so have those of all earlier writes. Git shows no empty folder, should one be left.
#pragma once

#include <stdbool.h>
#include <string.h>

#define COOKIE_PREFIX ".watchkeep-barrier-"

static inline bool cookie_is_named(const char *name) {
    return strncmp(name, COOKIE_PREFIX, sizeof COOKIE_PREFIX - 1) == 0;
}

// Where the root's cookies disturb least, as an absolute path that the caller frees.
char *cookie_folder(const char *root);

// Returns whether it could be made. Sets `*littered` if it could not be removed.
bool cookie_drop(const char *folder, const char *name, bool *littered);

// Removes any that were left. Another engine's may go too, since only their events matter.
void cookie_sweep(const char *root);
