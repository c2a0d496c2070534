// Puts strings in the order of their bytes, which is Lua's order too.
#pragma once

#include <stdlib.h>
#include <string.h>

struct text_key {
    const char *text;
    size_t size;
    int place; // Where the caller has what it stands for. Decides between equal texts.
};

static inline int text_order_compare(const void *left, const void *right) {
    const struct text_key *a = left, *b = right;
    int order = memcmp(a->text, b->text, a->size < b->size ? a->size : b->size);
    if (order) {
        return order;
    }
    if (a->size != b->size) {
        return a->size < b->size ? -1 : 1;
    }
    return a->place - b->place;
}

static inline void text_order(struct text_key *keys, size_t count) {
    qsort(keys, count, sizeof *keys, text_order_compare);
}
