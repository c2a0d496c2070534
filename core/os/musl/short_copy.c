// musl's memcpy for x86-64 is slow to get going, and most of what Lua and SQLite copy is short.
// The linker's --wrap sends every call here.
#include <stddef.h>

enum {
    LONGEST_SHORT_COPY = 512,
    WIDEST_PIECE = 16
};

void *__real_memcpy(void *to, const void *from, size_t size);

// With a constant `width`, each piece is one load and one store. The last may overlap the others.
static inline void copy_pieces(char *to, const char *from, size_t size, size_t width) {
    for (size_t at = 0; at + width < size; at += width) {
        __builtin_memcpy(to + at, from + at, width);
    }
    __builtin_memcpy(to + size - width, from + size - width, width);
}

void *__wrap_memcpy(void *to, const void *from, size_t size) {
    if (size > LONGEST_SHORT_COPY) {
        return __real_memcpy(to, from, size);
    }
    if (size >= WIDEST_PIECE) {
        copy_pieces(to, from, size, WIDEST_PIECE);
    } else if (size >= 8) {
        copy_pieces(to, from, size, 8);
    } else if (size >= 4) {
        copy_pieces(to, from, size, 4);
    } else if (size >= 1) {
        copy_pieces(to, from, size, 1);
    }
    return to;
}
