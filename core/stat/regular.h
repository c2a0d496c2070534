// Reads files that anyone may have put in place, without being stalled or harmed by them.
#pragma once

#include <stddef.h>
#include <uv.h>

// Opens a regular file for reading and returns its descriptor. Anything else is refused unopened,
// with UV_EINVAL: a FIFO would block, and a device may act on being opened.
int regular_open(const char *path, uv_stat_t *info);

// Reads such a file into `*content`, which the caller frees, unless it has more than `limit` bytes:
// that is UV_EFBIG. `info` is from before the read.
int regular_read(const char *path, size_t limit, uv_stat_t *info, char **content, size_t *length);
