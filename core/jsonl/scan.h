// The inner loop of string scanning, where most of a log's bytes are.
#pragma once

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
