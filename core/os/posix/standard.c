#include "os/standard.h"

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <unistd.h>

// After a failed read or write. Whoever gave us the descriptor may have made it non-blocking.
static bool can_go_on(int fd, short event) {
    if (errno != EAGAIN) {
        return errno == EINTR;
    }
    return poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1) >= 0 || errno == EINTR;
}

size_t standard_read(char *buffer, size_t size) {
    ssize_t got = 0;
    do {
        got = read(STDIN_FILENO, buffer, size);
    } while (got < 0 && can_go_on(STDIN_FILENO, POLLIN));
    return got < 0 ? 0 : (size_t)got;
}

void standard_write(const char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = write(STDOUT_FILENO, data + done, size - done);
        if (sent >= 0) {
            done += (size_t)sent;
        } else if (!can_go_on(STDOUT_FILENO, POLLOUT)) {
            return;
        }
    }
}
