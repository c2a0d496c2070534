#include <stdbool.h>

#include "os/memory.h"

// Declared here, so that only the linker need find mimalloc.
void mi_collect(bool force);

// A thread's free pages go back to a pool that all share, so there is nothing to set.
void memory_tune(void) {}

void memory_release(void) {
    mi_collect(true);
}
