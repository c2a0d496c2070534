// Writes that survive a crash. Every function blocks, waits a while for a program that is in its
// way (see retry.h), and returns 0 or a libuv error.
#pragma once

#include <stddef.h>

enum file_flags {
    // Owner-only; else a new file follows the umask, and an old one keeps its permissions.
    FILE_PRIVATE = 1,
    FILE_UNSYNCED = 2, // For what may be lost with the power, such as a diagnostic.
    FILE_SHARED = 4,   // Others append to it too, with no lock.
};

// Writes a temporary file beside the target, syncs it, renames it over the target and syncs the
// folder. Readers see the old file or the new one, never a mixture. A symbolic link is written
// through, so that the link stays. Only a regular file is replaced.
int file_replace(const char *path, const void *data, size_t size, int flags);

// Creates the file if need be. On failure it is cut back to its earlier length, unless it is
// FILE_SHARED: the cut could then take another's line with it.
int file_append(const char *path, const void *data, size_t size, int flags);

// As rename, unlink and rmdir. They sync nothing.
int file_rename(const char *from, const char *to);
int file_unlink(const char *path);
int file_remove_folder(const char *path);
