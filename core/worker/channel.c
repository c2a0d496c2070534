#include "worker/channel.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>

int64_t channel_deadline(int64_t ms) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000 + ms;
}

// After a failed send or receive: waits until it is worth trying again.
static int wait_for(int socket, short event, int64_t deadline) {
    if (errno != EAGAIN && errno != EINTR) {
        return errno == ECONNRESET ? -EPIPE : -errno;
    }
    int64_t left = deadline - channel_deadline(0);
    if (left <= 0) {
        return -ETIMEDOUT;
    }
    struct pollfd wanted = {.fd = socket, .events = event};
    return poll(&wanted, 1, left > INT_MAX ? -1 : (int)left) < 0 && errno != EINTR ? -errno : 0;
}

static int send_rest(int socket, const void *data, size_t size, size_t *done, int64_t deadline) {
    int error = 0;
    while (*done < size && !error) {
        ssize_t sent =
            send(socket, (const char *)data + *done, size - *done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0) {
            error = wait_for(socket, POLLOUT, deadline);
        } else {
            *done += (size_t)sent;
        }
    }
    return error;
}

static int receive_rest(int socket, void *buffer, size_t size, size_t *done, int64_t deadline) {
    int error = 0;
    while (*done < size && !error) {
        ssize_t got = recv(socket, (char *)buffer + *done, size - *done, MSG_DONTWAIT);
        if (got > 0) {
            *done += (size_t)got;
        } else {
            error = got == 0 ? -EPIPE : wait_for(socket, POLLIN, deadline);
        }
    }
    return error;
}

static int send_message(int socket, const char *data, struct channel_progress *sent,
                        int64_t deadline) {
    int error = send_rest(socket, &sent->size, sizeof sent->size, &sent->of_size, deadline);
    return error ? error : send_rest(socket, data, sent->size, &sent->of_body, deadline);
}

int channel_send(int socket, const char *data, size_t size, int64_t deadline) {
    return send_message(socket, data, &(struct channel_progress){.size = size}, deadline);
}

int channel_receive(int socket, void *buffer, size_t size, int64_t deadline) {
    return receive_rest(socket, buffer, size, &(size_t){0}, deadline);
}

int channel_receive_size(int socket, size_t *size, int64_t deadline) {
    return channel_receive(socket, size, sizeof *size, deadline);
}

int channel_exchange(int socket, struct channel_exchange *exchange, int64_t deadline) {
    struct channel_progress *got = &exchange->received;
    int error = send_message(socket, exchange->request, &exchange->sent, deadline);
    if (!error) {
        error = receive_rest(socket, &got->size, sizeof got->size, &got->of_size, deadline);
    }
    if (error) {
        return error;
    }
    if (!exchange->reply) {
        exchange->reply = malloc(got->size ? got->size : 1);
    }
    if (!exchange->reply) {
        return -ENOMEM;
    }
    return receive_rest(socket, exchange->reply, got->size, &got->of_body, deadline);
}
