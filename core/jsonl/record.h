// Where a log's records keep their type and their time. Each host has its own keys for them, so the
// caller says which they are.
#pragma once

#include "jsonl/syntax.h"

enum {
    NAMES_MAX = 16,
    NAME_SIZE = 64
};

// A few keys or record types, as JSON spells them between the quotes. Zeros fill each item.
typedef struct {
    int count;
    char items[NAMES_MAX][NAME_SIZE];
} Names;

// All keys are those of top-level members.
typedef struct {
    Names type; // of a string
    Names time; // of epoch milliseconds, or of a string if the next is set
    bool time_is_text;
} RecordKeys;

// False for a span of NULL.
bool names_have(const Names *names, Span name);

// The record's type as it is spelled, or a span of NULL.
Span record_type(const RecordKeys *keys, Span record);

// Sets those that the record has, in one pass. Both start as spans of NULL.
void record_type_and_time(const RecordKeys *keys, Span record, Span *type, Span *time);
