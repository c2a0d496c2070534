#include <mimalloc.h>

#include "os/memory.h"

enum {
    ARENA_KB = 128 * 1024
};

void memory_tune(void) {
    // A thread that frees a block would take over its page from the job that has ended, and then
    // keep that page for good. Left alone, the page goes back to a pool that all threads share.
    mi_option_disable(mi_option_reclaim_on_free);
    // Every start writes an arena's bitmaps, which for the default of 1 GB take 43 pages.
    mi_option_set(mi_option_arena_reserve, ARENA_KB);
}

void memory_release(void) {
    mi_collect(true);
}
