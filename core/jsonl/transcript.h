// Turns lines into a validated copy and a Markdown rendering, in one pass.
#pragma once

#include "jsonl/calendar.h"
#include "jsonl/lines.h"
#include "jsonl/record.h"

typedef struct {
    const RecordKeys *keys; // gives each block's heading its type and time

    Sink *copy;       // or NULL
    Sink *markdown;   // or NULL
    int64_t events;   // the number of the last block; -1 while a header, which gets none, is due
    int64_t copy_end; // after the last line that was not blank
    Span mark;        // ends the heading of the next block

    // Events come many to a second, so its date is worked out once.
    int64_t second;
    char date[CALENDAR_TEXT_SIZE];
} Transcript;

// Writes nothing for an invalid line. `type` is the record's, or a span of NULL.
JsonlVerdict transcript_add(Transcript *transcript, const Line *line, Span *type);

// Drops trailing blank lines and flushes. Returns 0 or a libuv error.
int transcript_finish(Transcript *transcript);

// The error of a write that has already failed, or 0.
int transcript_error(const Transcript *transcript);
