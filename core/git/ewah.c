#include "git/ewah.h"

#include "git/lookup.h"

struct ewah ewah_open(struct buffered *file) {
    unsigned char counts[8]; // Of bits, then of words.
    if (!buffered_read(file, counts, sizeof counts)) {
        return (struct ewah){0};
    }
    return (struct ewah){.file = file, .words_left = (uint32_t)big_endian(counts + 4, 4)};
}

// The words are followed by the place of the last marker.
uint32_t ewah_bytes_left(const struct ewah *bitmap) {
    return 8 * bitmap->words_left + 4;
}

static uint64_t read_word(struct ewah *bitmap) {
    unsigned char bytes[8];
    if (bitmap->words_left == 0 || !buffered_read(bitmap->file, bytes, sizeof bytes)) {
        bitmap->words_left = 0;
        return 0;
    }
    bitmap->words_left--;
    return big_endian(bytes, sizeof bytes);
}

// From its lowest bit up, a marker holds a bit, how many words are full of it, and how many
// literal words follow those.
static void read_marker(struct ewah *bitmap) {
    uint64_t marker = read_word(bitmap);
    bitmap->repeated_word = marker & 1 ? UINT64_MAX : 0;
    bitmap->repeats_left = (uint32_t)(marker >> 1);
    bitmap->literals_left = (uint32_t)(marker >> 33);
}

static uint64_t next_word(struct ewah *bitmap) {
    while (bitmap->repeats_left == 0 && bitmap->literals_left == 0) {
        if (bitmap->words_left == 0) {
            return 0;
        }
        read_marker(bitmap);
    }
    if (bitmap->repeats_left > 0) {
        bitmap->repeats_left--;
        return bitmap->repeated_word;
    }
    bitmap->literals_left--;
    return read_word(bitmap);
}

bool ewah_next_bit(struct ewah *bitmap) {
    if (bitmap->bits_left == 0) {
        bitmap->word = next_word(bitmap);
        bitmap->bits_left = 64;
    }
    bool bit = bitmap->word & 1;
    bitmap->word >>= 1;
    bitmap->bits_left--;
    return bit;
}
