// Bytes to and from a child process, or its parent, with a deadline. Safe in a signal handler.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define STREAM_NO_DEADLINE INT64_MAX

struct stream;

// In a process that child_start_self started. The first call is not safe in a signal handler.
struct stream *stream_to_parent(void);

// The moment `ms` from now, on the monotonic clock.
int64_t stream_deadline(int64_t ms);

// Both move the bytes from `*done` up to `size`, and advance `*done`, so that the same call can
// carry on. They return 0 or a libuv error: UV_ETIMEDOUT if they would have to wait past
// `deadline`, and UV_EPIPE when the other end is gone.
int stream_send(struct stream *stream, const void *data, size_t size, size_t *done,
                int64_t deadline);
int stream_receive(struct stream *stream, void *buffer, size_t size, size_t *done,
                   int64_t deadline);
