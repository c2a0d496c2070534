#include "worker/channel.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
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

static int send_all(int socket, const char *data, size_t size, int64_t deadline) {
    int error = 0;
    while (size > 0 && !error) {
        ssize_t sent = send(socket, data, size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0) {
            error = wait_for(socket, POLLOUT, deadline);
        } else {
            data += sent;
            size -= (size_t)sent;
        }
    }
    return error;
}

int channel_send(int socket, const char *data, size_t size, int64_t deadline) {
    int error = send_all(socket, (const char *)&size, sizeof size, deadline);
    return error ? error : send_all(socket, data, size, deadline);
}

int channel_receive(int socket, void *buffer, size_t size, int64_t deadline) {
    int error = 0;
    for (size_t filled = 0; filled < size && !error;) {
        ssize_t got = recv(socket, (char *)buffer + filled, size - filled, MSG_DONTWAIT);
        if (got > 0) {
            filled += (size_t)got;
        } else {
            error = got == 0 ? -EPIPE : wait_for(socket, POLLIN, deadline);
        }
    }
    return error;
}

int channel_receive_size(int socket, size_t *size, int64_t deadline) {
    return channel_receive(socket, size, sizeof *size, deadline);
}
