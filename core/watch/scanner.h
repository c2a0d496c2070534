// Works off a view's queue. Pool threads only watch, list and stat; their results are merged on the
// loop, so the view needs no lock.
#pragma once

#include <uv.h>

#include "watch/view.h"

struct scanner {
    uv_loop_t *loop;
    struct view *view;
    size_t max_watches, max_files;
    void (*on_idle)(struct scanner *scanner); // The last background job has ended.

    size_t jobs;             // In the background now.
    size_t promised_watches; // To those jobs.
    bool kernel_full;        // The kernel has refused a watch for lack of room.
    bool stopped;            // Start and merge nothing more.
    int64_t last_barrier;    // Wall-clock nanoseconds; VIEW_ALWAYS_QUIET before the first.
};

// Scans on this thread for about `patience` nanoseconds and leaves the rest to background jobs.
void scanner_run(struct scanner *scanner, uint64_t patience);

bool scanner_over_limit(const struct scanner *scanner);
