// A stream is one end of a pipe. A transfer that misses its deadline is left under way, since one
// that is cancelled does not tell how much it moved. So the bytes pass through buffers of ours.
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "os/stream.h"

enum {
    STREAM_BUFFER_SIZE = 65536
};

struct stream {
    HANDLE pipe;
    OVERLAPPED transfer; // Its event is set when it ends.
    bool is_under_way;
    DWORD received; // Bytes in `incoming`,
    DWORD taken;    // and how many of them have been handed on.
    char incoming[STREAM_BUFFER_SIZE];
    char outgoing[STREAM_BUFFER_SIZE];
};

// The stream closes the pipe.
struct stream *stream_of(HANDLE pipe);

// Gives our end, and the handle of the other, which blocks as any program expects. Returns 0 or a
// libuv error.
int stream_open_pair(struct stream **ours, HANDLE *theirs);

void stream_close(struct stream *stream);
