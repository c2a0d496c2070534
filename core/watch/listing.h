// One directory's entries as they are on disk. It may be read on any thread.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct entry {
    const char *name;
    bool is_directory;
    bool is_busy;          // Windows lets nobody look at a file that is about to be deleted.
    bool has_other_names;  // It is a file with several hard links.
    uint64_t version;      // VERSION_ABSENT for a directory, or for a name that is gone.
    int64_t born, changed; // A file's birth and status-change times, in nanoseconds.
};

struct listing {
    struct entry *entries;
    size_t count, capacity;
    uint64_t device; // Of a file in it; 0 if it has none.
    int error;       // From libuv. A directory that is gone is merely empty.
};

struct listing listing_read(const char *directory);
void listing_free(struct listing *listing);

// Fills in all but the name from the file at `path`. Returns 0, even if it is gone, or an error.
int listing_examine(const char *path, struct entry *entry);
