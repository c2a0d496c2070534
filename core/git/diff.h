// Unified diffs of two texts, through libgit2.
#pragma once

#include <git2.h>
#include <stdbool.h>

struct diff {
    git_buf buffer;    // The caller disposes of it.
    const char *hunks; // Points into the buffer, past the file header.
    size_t length, added, removed;
    bool binary;
};

// Returns 0, or a negative number that library_error explains.
int diff_texts(const char *old_text, size_t old_length, const char *new_text, size_t new_length,
               unsigned context, struct diff *diff);
