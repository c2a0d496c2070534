// Works off a view's queue. Pool threads only watch, list and stat; their results are merged on the
// loop, so the view needs no lock.
#pragma once

#include <uv.h>

#include "watch/view.h"

// Why a directory was last refused a watch.
enum scanner_shortage {
    SHORT_OF_NOTHING,
    SHORT_OF_BUDGET,
    SHORT_OF_KERNEL_WATCHES,
    SHORT_OF_EVENTS,
    SHORT_OF_OTHERS_EVENTS, // It is on a shared mount.
};

struct scanner {
    uv_loop_t *loop;
    struct view *view;
    size_t max_watches; // Directories beyond this many go without a watch.
    size_t max_files;   // With more files than this, or more directories, scanning stops.
    void (*on_idle)(struct scanner *scanner); // The last background job has ended.

    uint64_t root_device;
    size_t jobs;             // In the background now.
    size_t promised_watches; // To those jobs.
    enum scanner_shortage shortage;
    bool stopped;         // Start and merge nothing more.
    int64_t last_barrier; // As a file time; VIEW_ALWAYS_QUIET before the first.
};

// Scans on this thread for about `patience` nanoseconds and leaves the rest to background jobs.
void scanner_run(struct scanner *scanner, uint64_t patience);

bool scanner_over_limit(const struct scanner *scanner);
