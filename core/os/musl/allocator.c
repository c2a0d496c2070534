#include <mimalloc.h>

#include "os/memory.h"

// A thread that frees a block would take over its page from the job that has ended, and then keep
// that page for good. Left alone, the page goes back to a pool that all threads share.
void memory_tune(void) {
    mi_option_disable(mi_option_reclaim_on_free);
}

void memory_release(void) {
    mi_collect(true);
}
