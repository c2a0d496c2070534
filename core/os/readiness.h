// Has an event loop wait for a stream (see os/stream.h) whose last call gave UV_ETIMEDOUT.
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "os/stream.h"

struct readiness;

// Returns 0 or a libuv error.
int readiness_open(struct readiness **opened, uv_loop_t *loop, struct stream *stream,
                   void (*on_ready)(void *context), void *context);

// Calls `on_ready` when that call is worth making again, also if the stream has failed. `on_ready`
// must wait again or close.
void readiness_await(struct readiness *readiness, bool was_sending);

// Before the stream is closed.
void readiness_close(struct readiness *readiness);
