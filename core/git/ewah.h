// Reads one of git's compressed bitmaps from a file, a bit at a time.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "stat/buffered.h"

// All zeros is an empty bitmap.
struct ewah {
    struct buffered *file;
    uint32_t words_left; // In the file.
    uint64_t repeated_word;
    uint32_t repeats_left;
    uint32_t literals_left; // Words to take from the file once the repeats are over.
    uint64_t word;
    unsigned bits_left; // In `word`.
};

// The bitmap starts at the file's position. Nothing else may read the file from now on.
struct ewah ewah_open(struct buffered *file);

// How far the file's position is from the bitmap's end.
uint32_t ewah_bytes_left(const struct ewah *bitmap);

// False for ever once the bitmap or the file has ended.
bool ewah_next_bit(struct ewah *bitmap);
