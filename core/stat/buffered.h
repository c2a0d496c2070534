// Reads a regular file (see stat/regular.h) from its start, in small pieces. A failed read counts
// as the file's end.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <uv.h>

struct buffered {
    uv_file file;
    int64_t offset; // Of the first byte that has not been in the buffer.
    size_t start, end;
    char bytes[16 * 1024];
};

// Returns 0 or a libuv error. Close it only after a success.
int buffered_open(struct buffered *input, const char *path);

// False if the file has fewer than `count` bytes left.
bool buffered_read(struct buffered *input, void *bytes, size_t count);

// Reads up to and including `delimiter`, but at most `capacity` bytes. Returns how many.
size_t buffered_read_through(struct buffered *input, char delimiter, char *bytes, size_t capacity);

void buffered_skip(struct buffered *input, uint32_t count);

void buffered_close(struct buffered *input);
