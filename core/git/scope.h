// What a repository says about ignoring, apart from the .gitignore files below a given directory:
// the files above it, info/exclude, the user's global file, and what the index tracks.
#pragma once

#include "git/ignore.h"
#include "git/inputs.h"
#include "git/spelling.h"
#include "git/tracked.h"

struct scope_source {
    struct input file;
    struct ignore_rules *rules; // NULL while the file is missing.
};

struct scope {
    char *directory;
    bool open;         // Whether a repository was found and could be opened.
    const char *error; // Why one that was found could not.
    struct spelling spelling;
    size_t workdir_length;
    struct scope_source *sources; // Strongest first.
    size_t source_count, source_capacity;
    struct inputs inputs; // Those files, and the configuration that chose them.

    // The index costs time and memory, so the owner loads `tracked` only once a rule has matched.
    char *index_file;
    size_t id_size;
    bool index_needed;
    uint64_t index_version; // VERSION_UNKNOWN while `tracked` is due to be loaded.
    struct tracked tracked;
};

// `directory` is absolute and free of links.
void scope_open(struct scope *scope, const char *directory);

// Reopens the scope if one of its inputs changed. Returns whether verdicts may now differ.
// `refreshed` is NULL, or a scope that has just been: the files that they share are not looked at
// twice.
bool scope_refresh(struct scope *scope, const struct scope *refreshed);

enum ignore_verdict scope_match(const struct scope *scope, const struct ignore_query *query);

// Whether the absolute `path` is tracked or holds tracked files, by the index as last loaded.
bool scope_tracks(struct scope *scope, const char *path);

void scope_close(struct scope *scope);
