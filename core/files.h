// Writes that survive a crash. Every function blocks, and returns 0 or a negative errno.
#pragma once

#include <stddef.h>

enum file_flags {
    FILE_PRIVATE = 1,  // owner-only; else a new file follows the umask, an old one keeps its mode
    FILE_UNSYNCED = 2, // for what may be lost with the power, such as a diagnostic
    FILE_SHARED = 4,   // others append to it too, with no lock
};

int file_write_all(int fd, const void *data, size_t size);

// Writes a temporary file beside the target, syncs it, renames it over the target and syncs the
// folder. Readers see the old file or the new one, never a mixture. A symbolic link is written
// through, so that the link stays. Only a regular file is replaced.
int file_replace(const char *path, const void *data, size_t size, int flags);

// Creates the file if need be. On failure it is cut back to its earlier length, unless it is
// FILE_SHARED: the cut could then take another's line with it.
int file_append(const char *path, const void *data, size_t size, int flags);

// Makes a creation, rename or removal of `path` durable.
int file_sync_parent(const char *path);
