// Buffered output to the end of a file, which can take back what it was last given.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    SINK_CAPACITY = 128 * 1024
};

typedef struct {
    int fd;
    int error;      // the first libuv error; later writes are dropped
    int64_t offset; // where in the file the buffer belongs
    size_t used;
    char buffer[SINK_CAPACITY];
} Sink;

// The descriptor must not be in append mode.
void sink_init(Sink *sink, int fd);
void sink_flush(Sink *sink);
void sink_write(Sink *sink, const char *bytes, size_t length);
void sink_rewind(Sink *sink, int64_t position);

// Writes out the rest and ends the file there. Returns 0 or a libuv error.
int sink_finish(Sink *sink);

static inline int64_t sink_position(const Sink *sink) {
    return sink->offset + (int64_t)sink->used;
}

// Makes room for up to SINK_CAPACITY bytes. The caller adds what it fills to `used`.
static inline char *sink_reserve(Sink *sink, size_t length) {
    if (SINK_CAPACITY - sink->used < length) {
        sink_flush(sink);
    }
    return sink->buffer + sink->used;
}

static inline void sink_text(Sink *sink, const char *text) {
    size_t length = strlen(text);
    memcpy(sink_reserve(sink, length), text, length);
    sink->used += length;
}
