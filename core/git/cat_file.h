// Reads objects through `git cat-file`, for the SHA-256 repositories that libgit2 cannot.
#pragma once

#include <stdbool.h>

#include "git/layout.h"
#include "git/lookup.h"
#include "os/child.h"

// Starts as all zeros. Git is started by the first read, and never again once it has failed.
struct cat_file {
    struct child git;
    bool failed;
};

// `name` is an id, its start, or `commit:path`.
enum lookup cat_file_read(struct cat_file *reader, const struct layout *layout, const char *name,
                          struct blob *blob);

void cat_file_close(struct cat_file *reader);
