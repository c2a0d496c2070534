#include "channel.h"

#include <stdlib.h>
#include <uv.h>

static int send_message(struct stream *stream, const char *data, struct channel_progress *sent,
                        int64_t deadline) {
    int error = stream_send(stream, &sent->size, sizeof sent->size, &sent->of_size, deadline);
    return error ? error : stream_send(stream, data, sent->size, &sent->of_body, deadline);
}

int channel_send(struct stream *stream, const char *data, size_t size, int64_t deadline) {
    return send_message(stream, data, &(struct channel_progress){.size = size}, deadline);
}

int channel_receive(struct stream *stream, void *buffer, size_t size, int64_t deadline) {
    return stream_receive(stream, buffer, size, &(size_t){0}, deadline);
}

int channel_receive_size(struct stream *stream, size_t *size, int64_t deadline) {
    return channel_receive(stream, size, sizeof *size, deadline);
}

int channel_exchange(struct stream *stream, struct channel_exchange *exchange, int64_t deadline) {
    struct channel_progress *got = &exchange->received;
    int error = send_message(stream, exchange->request, &exchange->sent, deadline);
    if (!error) {
        error = stream_receive(stream, &got->size, sizeof got->size, &got->of_size, deadline);
    }
    if (error) {
        return error;
    }
    if (!exchange->reply) {
        exchange->reply = malloc(got->size ? got->size : 1);
    }
    if (!exchange->reply) {
        return UV_ENOMEM;
    }
    return stream_receive(stream, exchange->reply, got->size, &got->of_body, deadline);
}
