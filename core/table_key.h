// Spreads names over a lookup table in memory (FNV-1a). Never stored, and not for security.
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline uint64_t table_key(uint64_t seed, const char *text, size_t length) {
    uint64_t key = seed ^ 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++) {
        key = (key ^ (unsigned char)text[i]) * 0x100000001b3U;
    }
    return key ^ (key >> 32);
}
