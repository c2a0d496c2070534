#include "stat/pool.h"

#include "alloc.h"
#include "stat/version.h"

// Waking a thread costs about as much as this many stats on a local disk.
enum {
    ITEMS_WORTH_A_WORKER = 64
};

static void take_items(uv_work_t *work) {
    struct stat_batch *batch = work->data;
    for (size_t i = batch->next++; i < batch->count; i = batch->next++) {
        batch->items[i].error = version_stat(batch->items[i].path, &batch->items[i].info);
    }
}

static void worker_done(uv_work_t *work, int status) {
    (void)status;
    struct stat_batch *batch = work->data;
    free(work);
    if (--batch->workers == 0) {
        batch->done(batch);
    }
}

void stat_batch_start(uv_loop_t *loop, struct stat_batch *batch, size_t concurrency) {
    size_t useful = 1 + batch->count / ITEMS_WORTH_A_WORKER;
    batch->workers = useful < concurrency ? useful : concurrency;
    atomic_init(&batch->next, 0);
    for (size_t i = 0; i < batch->workers; i++) {
        uv_work_t *work = alloc_zeroed(sizeof *work);
        work->data = batch;
        uv_queue_work(loop, work, take_items, worker_done);
    }
}
