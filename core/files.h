// Writes that survive a crash. Every function blocks, and returns 0 or a negative errno.
#pragma once

#include <stddef.h>

enum file_flags {
    FILE_PRIVATE =
        1, // owner-only; without it a new file follows the umask, an old one keeps its mode
    FILE_UNSYNCED = 2, // for what may be lost with the power, such as a diagnostic
};

// A file being written under a temporary name beside its target.
struct replacement {
    int fd; // write the content here
    int flags;
    char *target;
    char *temporary;
};

// A target that is a symbolic link is written through, so that the link stays.
int replacement_begin(struct replacement *replacement, const char *target, int flags);

// Syncs the content, renames it over the target and syncs the folder. Readers see the old file or
// the new one, never a mixture. Releases the replacement whatever the outcome.
int replacement_commit(struct replacement *replacement);

// Leaves the target as it was. Harmless after a commit or a failed begin.
void replacement_discard(struct replacement *replacement);

int file_write_all(int fd, const void *data, size_t size);
int file_replace(const char *path, const void *data, size_t size, int flags);

// Creates the file if need be. On failure the file is cut back to its earlier length.
int file_append(const char *path, const void *data, size_t size, int flags);

// Makes a creation, rename or removal of `path` durable.
int file_sync_parent(const char *path);
