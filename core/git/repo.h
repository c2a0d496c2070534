// Repositories and diffs, through libgit2. A negative result is libgit2's; repo_error explains it.
#pragma once

#include <git2.h>
#include <stdbool.h>

enum {
    REPO_BRANCH_SIZE = 1024,
    REPO_COMMIT_SIZE = 65
};

struct repo_head {
    char branch[REPO_BRANCH_SIZE]; // Empty when detached.
    char commit[REPO_COMMIT_SIZE]; // Empty before the first commit.
    const char *operation;         // A merge, rebase or the like under way, or NULL.
};

struct repo_diff {
    git_buf buffer;    // The caller disposes of it.
    const char *hunks; // Points into the buffer, past the file header.
    size_t length, added, removed;
    bool binary;
};

// Initialises libgit2 the first time. That takes milliseconds, so commands without git skip it.
void repo_start_library(void);

// The cause of this thread's last failure.
const char *repo_error(void);

// Opens the repository whose working tree holds `directory`: GIT_ENOTFOUND if there is none.
int repo_open(git_repository **repository, const char *directory);

int repo_head(git_repository *repository, struct repo_head *head);

// GIT_ENOTFOUND when there is no commit yet, or it has no such file.
int repo_file_at_head(git_repository *repository, const char *path, git_blob **blob);

// Visits the file at each commit that the newest `limit` entries of HEAD's reflog moved to or from,
// newest first. A commit that lacks the file, or has since been collected, is passed over.
int repo_file_versions(git_repository *repository, const char *path, size_t limit,
                       void (*visit)(void *context, const git_blob *blob), void *context);

int repo_diff(const char *old_text, size_t old_length, const char *new_text, size_t new_length,
              unsigned context, struct repo_diff *diff);
