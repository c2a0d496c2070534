#include <malloc/malloc.h>

#include "os/memory.h"

// Apple's allocator has no arena for each thread, so there is nothing to set.
void memory_tune(void) {}

void memory_release(void) {
    malloc_zone_pressure_relief(NULL, 0);
}
