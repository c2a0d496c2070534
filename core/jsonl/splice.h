// Copies a log, plain or a run of zstd frames, with some of its unpacked bytes replaced. Only the
// frames that hold such bytes are packed anew. Memory does not depend on the size of log or frame.
#pragma once

#include "jsonl/source.h"
#include "jsonl/syntax.h"

#include <zstd.h>

typedef struct {
    int64_t end;  // in the file
    int64_t size; // unpacked
    bool torn;    // the file stops inside it
} Frame;

typedef struct {
    Source source; // gives the descriptor, and keeps the first failure to read
    Sink sink;
    int64_t cursor;   // the next byte to read from the file
    int64_t position; // how many unpacked bytes have been dealt with

    ZSTD_DCtx *decoder; // NULL for a plain log
    ZSTD_CCtx *encoder;
    bool repacking;
    Frame frame;        // the one that is being packed anew
    int64_t frame_left; // how many of its unpacked bytes are still to come

    int64_t window_start;
    size_t window_size;
    char window[ZSTD_BLOCKSIZE_MAX];
    char unpacked[ZSTD_BLOCKSIZE_MAX];
} Splice;

// These return false with `source.error` or `sink.error` set. Call splice_close either way.
bool splice_open(Splice *splice, const char *path, bool packed, int output);

// Puts `text` in the place of `length` bytes, at least one. `offset` may not be before `position`.
bool splice_replace(Splice *splice, int64_t offset, int64_t length, Span text);

// Copies the rest.
bool splice_finish(Splice *splice);

void splice_close(Splice *splice);
