// Allocation for small bookkeeping that has no way to carry on without it. Running out aborts the
// engine, which its host restarts. Sizes that input controls need a checked allocation instead.
#pragma once

#include <stdarg.h>
#include <stdio.h>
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

__attribute__((format(printf, 1, 2))) static inline char *alloc_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = alloc_checked(length < 0 ? NULL : malloc((size_t)length + 1));
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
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
