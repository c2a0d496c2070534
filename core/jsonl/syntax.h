// Strict JSON over bytes. Nothing here builds a value or allocates.
#pragma once

#include "jsonl/sink.h"

#include <stdbool.h>

enum {
    JSONL_MAX_DEPTH = 200
};

typedef struct {
    const char *bytes;
    size_t length;
} Span;

typedef enum {
    JSONL_VALID,
    JSONL_NOT_OBJECT,
    JSONL_CUT_SHORT,
    JSONL_BAD_SYNTAX,
    JSONL_BAD_UTF8,
    JSONL_TOO_DEEP,
} JsonlVerdict;

// Completes the sentence "The line ...".
const char *jsonl_explain(JsonlVerdict verdict);

// Checks that `text` is one object. A lone surrogate escape is valid, as it is in JavaScript.
//
// With `pretty`, also writes the object as JSON.stringify(value, null, 2) would, except that keys
// keep their order and numbers their spelling. What was written for invalid text is meaningless.
JsonlVerdict jsonl_check(Span text, Sink *pretty);

// Steps through an object's members, reading no further than asked. `rest` starts as the object's
// text. Keys come without their quotes. Returns false at the end or at invalid text.
bool jsonl_next_member(Span *rest, Span *key, Span *value);

// The same for an array's elements.
bool jsonl_next_element(Span *rest, Span *value);

// The length of the value that `text` begins with, or 0 if that is not valid.
size_t jsonl_measure(Span text);

// Finds the first member whose key is spelled `key`.
bool jsonl_pick(Span object, const char *key, Span *value);

// Takes the quotes off a value. False if it is no string.
bool jsonl_unquote(Span *value);

// Copies `text`, ending each string after about `limit` bytes. Returns the length of the copy,
// which it only measures when `out` is NULL.
size_t jsonl_clip(Span text, size_t limit, char *out);

static inline bool span_equals(Span span, const char *text) {
    return span.length == strlen(text) && memcmp(span.bytes, text, span.length) == 0;
}
