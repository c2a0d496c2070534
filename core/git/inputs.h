// The files that a result was read from, to tell by stat alone whether it still holds.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct input {
    char *path;
    uint64_t version;
};

struct inputs {
    struct input *files;
    size_t count, capacity;
};

// Call it before reading the file, which need not exist. It takes over `path`, so use the one that
// it returns. A file that is added twice keeps its first version.
struct input inputs_add(struct inputs *inputs, char *path);

// The same, with a version that was taken earlier.
struct input inputs_add_as(struct inputs *inputs, char *path, uint64_t version);

// `current`, unless NULL, has just been checked. A file at the same place in both costs no stat.
bool inputs_changed(const struct inputs *inputs, const struct inputs *current);

// Leaves it empty, and fit for use.
void inputs_free(struct inputs *inputs);
