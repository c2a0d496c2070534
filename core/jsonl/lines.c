#include "jsonl/lines.h"

#include <stdlib.h>

// Small enough that a piece is still in the processor's cache when it is parsed.
enum {
    READ_SIZE = 128 * 1024
};

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static bool refill(Lines *lines) {
    if (lines->start > 0) {
        lines->filled -= lines->start;
        memmove(lines->buffer, lines->buffer + lines->start, lines->filled);
        lines->start = 0;
    }
    if (lines->capacity - lines->filled < READ_SIZE) {
        size_t capacity = 2 * (lines->filled + READ_SIZE);
        char *buffer = realloc(lines->buffer, capacity);
        if (!buffer) {
            return source_fail_as_system(&lines->source, UV_ENOMEM);
        }
        lines->buffer = buffer;
        lines->capacity = capacity;
    }
    size_t count = source_read(&lines->source, lines->buffer + lines->filled, READ_SIZE);
    lines->filled += count;
    lines->drained = count == 0;
    return !lines->source.error;
}

// Reads until the buffer holds a whole line, and gives its length without the newline.
static bool find_line(Lines *lines, size_t *length) {
    for (size_t searched = 0;; searched = *length) {
        *length = lines->filled - lines->start;
        const char *newline = NULL;
        if (*length > searched) {
            const char *start = lines->buffer + lines->start;
            newline = memchr(start + searched, '\n', *length - searched);
            *length = newline ? (size_t)(newline - start) : *length;
        }
        if (*length > LINES_MAX_LENGTH) {
            return source_fail(&lines->source, UV_EINVAL, "line %lld is over the limit of 128 MiB",
                               (long long)lines->newlines + 1);
        }
        if (newline || lines->drained) {
            return newline || *length > 0;
        }
        if (!refill(lines)) {
            return false;
        }
    }
}

bool lines_next(Lines *lines, Line *line) {
    size_t length = 0;
    if (lines->source.error || !find_line(lines, &length)) {
        return false;
    }
    *line = (Line){
        .text = {lines->buffer + lines->start, length},
        .number = lines->newlines + 1,
        .offset = lines->offset,
        .terminated = lines->start + length < lines->filled,
    };
    lines->start += length + line->terminated;
    lines->offset += (int64_t)length + line->terminated;
    lines->newlines += line->terminated;

    Span *text = &line->text;
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (line->offset == 0 && length >= mark && memcmp(text->bytes, BYTE_ORDER_MARK, mark) == 0) {
        *text = (Span){text->bytes + mark, length - mark};
    }
    while (text->length > 0 && text->bytes[text->length - 1] == '\r') {
        text->length--;
    }
    return true;
}

void lines_close(Lines *lines) {
    source_close(&lines->source);
    free(lines->buffer);
    lines->buffer = NULL;
}

bool line_is_blank(const Line *line) {
    for (size_t i = 0; i < line->text.length; i++) {
        if (line->text.bytes[i] != ' ' && line->text.bytes[i] != '\t') {
            return false;
        }
    }
    return true;
}
