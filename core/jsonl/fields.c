// Taking parts out of a line without decoding it.
#include "jsonl/syntax.h"

bool jsonl_pick(Span object, const char *key, Span *value) {
    Span name;
    while (jsonl_next_member(&object, &name, value)) {
        if (span_equals(name, key)) {
            return true;
        }
    }
    return false;
}

bool jsonl_unquote(Span *value) {
    if (value->length < 2 || value->bytes[0] != '"') {
        return false;
    }
    *value = (Span){value->bytes + 1, value->length - 2};
    return true;
}

// The length of the escape or the character that starts at `at`.
static size_t unit_length(const char *at, const char *end) {
    size_t left = (size_t)(end - at);
    size_t length = 1;
    if (*at == '\\') {
        length = left > 1 && at[1] == 'u' ? sizeof "\\u0000" - 1 : 2;
    }
    while (length < left && (at[length] & 0xc0) == 0x80) {
        length++;
    }
    return length < left ? length : left;
}

size_t jsonl_clip(Span text, size_t limit, char *out) {
    const char *end = text.bytes + text.length;
    const char *string = NULL;
    size_t size = 0;
    for (const char *at = text.bytes; at < end;) {
        size_t length = unit_length(at, end);
        if (*at == '"') {
            string = string ? NULL : at;
        }
        if (!string || (size_t)(at - string) <= limit) {
            if (out) {
                memcpy(out + size, at, length);
            }
            size += length;
        }
        at += length;
    }
    return size;
}
