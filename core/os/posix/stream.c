#include "os/posix/stream.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

struct stream *stream_to_parent(void) {
    static struct stream parent = {.socket = STDIN_FILENO};
    return &parent;
}

int64_t stream_deadline(int64_t ms) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000 + ms;
}

// After a failed send or receive: waits until it is worth trying again.
static int wait_for(int socket, short event, int64_t deadline) {
    if (errno != EAGAIN && errno != EINTR) {
        return errno == ECONNRESET ? UV_EPIPE : -errno;
    }
    int64_t left = deadline - stream_deadline(0);
    if (left <= 0) {
        return UV_ETIMEDOUT;
    }
    struct pollfd wanted = {.fd = socket, .events = event};
    return poll(&wanted, 1, left > INT_MAX ? -1 : (int)left) < 0 && errno != EINTR ? -errno : 0;
}

int stream_send(struct stream *stream, const void *data, size_t size, size_t *done,
                int64_t deadline) {
    int error = 0;
    while (*done < size && !error) {
        ssize_t sent = send(stream->socket, (const char *)data + *done, size - *done,
                            MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0) {
            error = wait_for(stream->socket, POLLOUT, deadline);
        } else {
            *done += (size_t)sent;
        }
    }
    return error;
}

int stream_receive(struct stream *stream, void *buffer, size_t size, size_t *done,
                   int64_t deadline) {
    int error = 0;
    while (*done < size && !error) {
        ssize_t got = recv(stream->socket, (char *)buffer + *done, size - *done, MSG_DONTWAIT);
        if (got > 0) {
            *done += (size_t)got;
        } else {
            error = got == 0 ? UV_EPIPE : wait_for(stream->socket, POLLIN, deadline);
        }
    }
    return error;
}
