// The row's room is never used twice. It mostly holds the first modules, which stay for good.
#include "os/early_heap.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    ROW_BYTES = 256 * 1024, // What a hook needs.
    LARGEST_BLOCK = 16 * 1024,
    ALIGNMENT = alignof(max_align_t)
};

static char *row;
static size_t used;

static bool is_in_row(const void *block) {
    return (uintptr_t)block - (uintptr_t)row < used;
}

static void *take(size_t size) {
    if (!row) {
        int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE;
        row = mmap(NULL, ROW_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0);
    }
    if (row == MAP_FAILED || size > LARGEST_BLOCK || size > ROW_BYTES - used) {
        return malloc(size);
    }
    void *block = row + used;
    used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return block;
}

void *early_heap_resize(void *block, size_t old_size, size_t new_size) {
    if (new_size == 0) {
        if (!is_in_row(block)) {
            free(block);
        }
        return NULL;
    }
    if (!block) {
        return take(new_size);
    }
    if (!is_in_row(block)) {
        return realloc(block, new_size);
    }
    if (new_size <= old_size) {
        return block;
    }
    void *larger = take(new_size);
    return larger ? memcpy(larger, block, old_size) : NULL;
}
