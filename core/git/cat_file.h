// Reads objects through `git cat-file`, for the SHA-256 repositories that libgit2 cannot.
#pragma once

#include <stdbool.h>

#include "git/lookup.h"
#include "os/child.h"

// Starts as all zeros. Git is started by the first read, and never again once it has failed.
struct cat_file {
    struct child git;
    bool failed;
};

enum lookup cat_file_read(struct cat_file *reader, const char *git_directory, const char *commit,
                          const char *path, struct blob *blob);

void cat_file_close(struct cat_file *reader);
