// glibc's.
#include <malloc.h>

#include "os/memory.h"

void memory_tune(void) {
    // An arena for each thread would pin the memory that its jobs have freed.
    mallopt(M_ARENA_MAX, 2);
}

void memory_release(void) {
    malloc_trim(0);
}
