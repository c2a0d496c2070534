#include "channel.h"

#include <stdlib.h>
#include <uv.h>

static int send_message(int socket, const char *data, struct channel_progress *sent,
                        int64_t deadline) {
    int error = stream_send(socket, &sent->size, sizeof sent->size, &sent->of_size, deadline);
    return error ? error : stream_send(socket, data, sent->size, &sent->of_body, deadline);
}

int channel_send(int socket, const char *data, size_t size, int64_t deadline) {
    return send_message(socket, data, &(struct channel_progress){.size = size}, deadline);
}

int channel_receive(int socket, void *buffer, size_t size, int64_t deadline) {
    return stream_receive(socket, buffer, size, &(size_t){0}, deadline);
}

int channel_receive_size(int socket, size_t *size, int64_t deadline) {
    return channel_receive(socket, size, sizeof *size, deadline);
}

int channel_exchange(int socket, struct channel_exchange *exchange, int64_t deadline) {
    struct channel_progress *got = &exchange->received;
    int error = send_message(socket, exchange->request, &exchange->sent, deadline);
    if (!error) {
        error = stream_receive(socket, &got->size, sizeof got->size, &got->of_size, deadline);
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
    return stream_receive(socket, exchange->reply, got->size, &got->of_body, deadline);
}
