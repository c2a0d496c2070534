// The system's thread pool waits for the transfer under way, and wakes the loop.
#include "os/readiness.h"

#include "alloc.h"
#include "os/windows/stream.h"

struct readiness {
    uv_async_t wakeup;
    HANDLE transfer_ended;
    PTP_WAIT wait;
    void (*on_ready)(void *context);
    void *context;
};

static void on_wakeup(uv_async_t *wakeup) {
    struct readiness *readiness = wakeup->data;
    readiness->on_ready(readiness->context);
}

static void CALLBACK on_transfer_ended(PTP_CALLBACK_INSTANCE instance, void *wakeup, PTP_WAIT wait,
                                       TP_WAIT_RESULT result) {
    (void)instance;
    (void)wait;
    (void)result;
    uv_async_send(wakeup);
}

int readiness_open(struct readiness **opened, uv_loop_t *loop, struct stream *stream,
                   void (*on_ready)(void *context), void *context) {
    struct readiness *readiness = alloc_zeroed(sizeof *readiness);
    readiness->wait = CreateThreadpoolWait(on_transfer_ended, &readiness->wakeup, NULL);
    if (!readiness->wait) {
        free(readiness);
        return UV_ENOMEM;
    }
    uv_async_init(loop, &readiness->wakeup, on_wakeup);
    readiness->wakeup.data = readiness;
    readiness->transfer_ended = stream->transfer.hEvent;
    readiness->on_ready = on_ready;
    readiness->context = context;
    *opened = readiness;
    return 0;
}

void readiness_await(struct readiness *readiness, bool was_sending) {
    (void)was_sending;
    SetThreadpoolWait(readiness->wait, readiness->transfer_ended, NULL);
}

static void free_readiness(uv_handle_t *wakeup) {
    free(wakeup->data);
}

void readiness_close(struct readiness *readiness) {
    SetThreadpoolWait(readiness->wait, NULL, NULL);
    WaitForThreadpoolWaitCallbacks(readiness->wait, TRUE);
    CloseThreadpoolWait(readiness->wait);
    uv_close((uv_handle_t *)&readiness->wakeup, free_readiness);
}
