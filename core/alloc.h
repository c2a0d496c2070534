// Allocation for small bookkeeping that has no way to carry on without it. Running out aborts the
// engine, which its host restarts. Sizes that input controls need a checked allocation instead.
#pragma once

#include <stdlib.h>
#include <string.h>

static inline void *alloc_checked(void *memory) {
    if (!memory) {
        abort();
    }
    return memory;
}

static inline void *alloc_zeroed(size_t size) {
    return alloc_checked(calloc(1, size));
}

static inline char *alloc_string(const char *text) {
    return alloc_checked(strdup(text));
}

// Makes room for `needed` items, doubling `*capacity` as often as that takes.
static inline void *alloc_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) {
        return items;
    }
    while (*capacity < needed) {
        *capacity = *capacity ? *capacity * 2 : 16;
    }
    return alloc_checked(realloc(items, *capacity * item_size));
}
