// An open repository: where HEAD is, and what a file held there.
#pragma once

#include "git/inputs.h"
#include "git/objects.h"

struct repo_head {
    char branch[REF_NAME_SIZE]; // Empty when detached.
    char commit[ID_TEXT_SIZE];  // Empty before the first commit.
    const char *operation;      // A merge, rebase or the like under way, or NULL.
};

struct repo {
    struct layout layout;
    struct objects objects;
    const char *problem; // Why the last call did not give LOOKUP_FOUND.

    // The refs are read again only once one of `head_inputs` has changed.
    struct repo_head head;
    struct inputs head_inputs;
};

// Opens the repository whose working tree holds `directory`. Close it whatever the result.
enum lookup repo_open(struct repo *repo, const char *directory);

enum lookup repo_head(struct repo *repo, struct repo_head *head);

// LOOKUP_ABSENT when there is no commit yet, or it has no such file.
enum lookup repo_file_at_head(struct repo *repo, const char *path, struct blob *blob);

// Visits the file at each commit that the newest `limit` entries of HEAD's reflog moved to or from,
// newest first. A commit that lacks the file, or has since been collected, is passed over.
enum lookup repo_file_versions(struct repo *repo, const char *path, size_t limit,
                               void (*visit)(void *context, const struct blob *blob),
                               void *context);

// Closing twice is harmless.
void repo_close(struct repo *repo);
