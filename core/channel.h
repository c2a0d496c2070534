// Whole messages over a stream. Each function returns 0 or a libuv error: UV_ETIMEDOUT
// once `deadline` has passed, UV_EPIPE when the other end is gone.
#pragma once

#include "os/stream.h"

// Safe in a signal handler.
int channel_send(struct stream *stream, const char *data, size_t size, int64_t deadline);

// A message is taken in two steps, so that the caller can own its buffer.
int channel_receive_size(struct stream *stream, size_t *size, int64_t deadline);
int channel_receive(struct stream *stream, void *buffer, size_t size, int64_t deadline);

// How far one message has got.
struct channel_progress {
    size_t size;    // of its body
    size_t of_size; // bytes moved of the size, which goes first
    size_t of_body; // bytes moved of the body
};

// A request and its reply. Begin with `request` and `sent.size` set, and the rest zero.
struct channel_exchange {
    const char *request;
    struct channel_progress sent;
    char *reply; // the caller frees it, whatever the outcome
    struct channel_progress received;
};

// Sends the request, then receives the reply. After UV_ETIMEDOUT another call carries on from
// there, so with a deadline of 0 it does what can be done without waiting.
int channel_exchange(struct stream *stream, struct channel_exchange *exchange, int64_t deadline);
