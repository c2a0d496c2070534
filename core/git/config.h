// The configuration that git would use: its files in their order, what they include, and the
// entries of GIT_CONFIG_COUNT.
//
// libgit2 knows none of git's variables for this, and not every condition of an include.
#pragma once

#include "git/inputs.h"
#include "git/layout.h"

struct config_entry {
    char *key, *value; // As for a config_visitor.
};

struct config {
    struct config_entry *entries; // The weakest first.
    size_t count, capacity;
};

// Adds the files that matter to `inputs`.
struct config config_load(const struct layout *layout, struct inputs *inputs);

// Likewise, but only what the repository has no say in.
struct config config_load_outside(const struct layout *layout, struct inputs *inputs);

// The entry that is in force for a key, or NULL.
const struct config_entry *config_find(const struct config *config, const char *key);

// A value that is a path, in the engine's spelling and with a leading `~` or `~user` expanded. The
// caller frees the result, which is NULL if there is no such home.
char *config_expand_path(const char *value);

// The path of a file in the user's XDG folder for git, or NULL. The caller frees it.
char *config_user_file(const char *name);

void config_free(struct config *config);
