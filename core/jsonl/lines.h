// Cuts a source into lines. Memory follows the longest line, not the size of the source.
#pragma once

#include "jsonl/source.h"
#include "jsonl/syntax.h"

enum {
    LINES_MAX_LENGTH = 128 * 1024 * 1024
};

typedef struct {
    Span text; // without its line end or a byte-order mark; valid until the next line is read
    int64_t number;
    int64_t offset;
    bool terminated;
} Line;

typedef struct {
    Source source;
    int64_t offset;   // of the next line
    int64_t newlines; // before `offset`
    char *buffer;
    size_t capacity, start, filled;
    bool drained;
} Lines;

// Zero the struct and open its source first. False at the end, and when `source.error` is set.
bool lines_next(Lines *lines, Line *line);
void lines_close(Lines *lines);

bool line_is_blank(const Line *line);
