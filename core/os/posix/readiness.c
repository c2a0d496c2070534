#include "os/readiness.h"

#include "alloc.h"
#include "os/posix/stream.h"

struct readiness {
    uv_poll_t poll;
    void (*on_ready)(void *context);
    void *context;
};

int readiness_open(struct readiness **opened, uv_loop_t *loop, struct stream *stream,
                   void (*on_ready)(void *context), void *context) {
    struct readiness *readiness = alloc_zeroed(sizeof *readiness);
    int error = uv_poll_init(loop, &readiness->poll, stream->socket);
    if (error) {
        free(readiness);
        return error;
    }
    readiness->poll.data = readiness;
    readiness->on_ready = on_ready;
    readiness->context = context;
    *opened = readiness;
    return 0;
}

// A failed poll needs no care of its own: the socket then gives the error.
static void on_poll(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    struct readiness *readiness = poll->data;
    readiness->on_ready(readiness->context);
}

void readiness_await(struct readiness *readiness, bool was_sending) {
    uv_poll_start(&readiness->poll, was_sending ? UV_WRITABLE : UV_READABLE, on_poll);
}

static void free_readiness(uv_handle_t *poll) {
    free(poll->data);
}

void readiness_close(struct readiness *readiness) {
    uv_close((uv_handle_t *)&readiness->poll, free_readiness);
}
