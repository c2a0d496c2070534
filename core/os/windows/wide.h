// Between the engine's UTF-8 and the UTF-16 of Windows. A lone surrogate, which a file's name may
// hold, survives both ways, as it does in libuv.
#pragma once

#include <uv.h>

#include "alloc.h"

// NULL if the text is not UTF-8. The caller frees it.
static inline wchar_t *wide_from_utf8(const char *text) {
    ssize_t length = uv_wtf8_length_as_utf16(text);
    if (length < 0) {
        return NULL;
    }
    wchar_t *wide = alloc_zeroed((size_t)length * sizeof *wide);
    uv_wtf8_to_utf16(text, wide, (size_t)length);
    return wide;
}

// The caller frees it.
static inline char *wide_to_utf8(const wchar_t *wide) {
    size_t length = uv_utf16_length_as_wtf8(wide, -1);
    char *text = alloc_zeroed(length + 1);
    uv_utf16_to_wtf8(wide, -1, &text, &length);
    return text;
}
