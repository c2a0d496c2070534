// The inner loops of string scanning, where most of a log's bytes are.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#if defined(__SSE2__) && !defined(JSONL_PORTABLE)
#define JSONL_SSE2
#include <emmintrin.h>
#endif

// Passes over printable ASCII other than the quote and the backslash.
static inline const char *scan_plain(const char *at, const char *end) {
#ifdef JSONL_SSE2
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at);
        __m128i quotes = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"'));
        __m128i backslashes = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'));
        // The comparison is signed, so it finds control characters and non-ASCII bytes at once.
        __m128i others = _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '));
        int stops = _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(quotes, backslashes), others));
        if (stops) {
            return at + __builtin_ctz((unsigned)stops);
        }
    }
#endif
    while (at < end && (signed char)*at >= ' ' && *at != '"' && *at != '\\') {
        at++;
    }
    return at;
}

static inline bool scan_is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

// The length of the multi-byte character at `at`, or 0 if it is not well-formed UTF-8.
static inline size_t scan_character(const char *at, const char *end) {
    unsigned lead = (unsigned char)at[0];
    if (end - at < 2 || !scan_is_continuation(at[1])) {
        return 0;
    }
    if (lead < 0xe0) {
        return lead >= 0xc2 ? 2 : 0;
    }
    if (end - at < 3 || !scan_is_continuation(at[2])) {
        return 0;
    }
    // The first two bytes tell overlong forms, surrogates and code points past U+10FFFF.
    unsigned pair = lead << 8 | (unsigned char)at[1];
    if (lead < 0xf0) {
        return pair >= 0xe0a0 && (pair < 0xeda0 || pair > 0xedbf) ? 3 : 0;
    }
    return pair >= 0xf090 && pair <= 0xf48f && end - at >= 4 && scan_is_continuation(at[3]) ? 4 : 0;
}
