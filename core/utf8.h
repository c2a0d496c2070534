#pragma once

#include <stddef.h>

// U+FFFD, which stands in for a byte that is not UTF-8.
#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

// The length of the well-formed UTF-8 sequence that starts `bytes`, or 0 if there is none:
// surrogates, overlong forms and values past U+10FFFF are not well formed. `size` is at least 1.
static inline size_t utf8_sequence_length(const unsigned char *bytes, size_t size) {
    unsigned char lead = bytes[0];
    if (lead < 0x80) {
        return 1;
    }
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || size < length) {
        return 0;
    }
    unsigned char lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned char highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < lowest || bytes[1] > highest) {
        return 0;
    }
    for (size_t i = 2; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    return length;
}
