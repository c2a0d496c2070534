// Stats a batch of files on libuv's thread pool, a bounded number at a time.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <uv.h>

struct stat_item {
    const char *path;
    int error;
    uv_stat_t info;
};

// The caller fills in the first three fields and keeps the batch alive until `done` has run.
struct stat_batch {
    struct stat_item *items;
    size_t count;
    void (*done)(struct stat_batch *batch);

    atomic_size_t next; // The first item that no thread has taken.
    size_t workers;     // Those that have yet to report back. Only the loop touches it.
};

// `done` runs on the loop, never before this returns.
void stat_batch_start(uv_loop_t *loop, struct stat_batch *batch, size_t concurrency);
