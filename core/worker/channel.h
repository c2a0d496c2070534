// Whole messages over a stream socket. Each function returns 0 or a negative errno: -ETIMEDOUT
// once `deadline` has passed, -EPIPE when the other end is gone.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CHANNEL_NO_DEADLINE INT64_MAX

// The moment `ms` from now, on the monotonic clock.
int64_t channel_deadline(int64_t ms);

// Safe in a signal handler.
int channel_send(int socket, const char *data, size_t size, int64_t deadline);

// A message is taken in two steps, so that the caller can own its buffer.
int channel_receive_size(int socket, size_t *size, int64_t deadline);
int channel_receive(int socket, void *buffer, size_t size, int64_t deadline);
