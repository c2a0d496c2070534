#include "jsonl/sink.h"

#include <errno.h>
#include <unistd.h>

void sink_init(Sink *sink, int fd) {
    sink->fd = fd;
    sink->used = 0;
    sink->offset = lseek(fd, 0, SEEK_END);
    sink->error = sink->offset < 0 ? errno : 0;
}

void sink_flush(Sink *sink) {
    for (size_t done = 0; done < sink->used && !sink->error;) {
        ssize_t count =
            pwrite(sink->fd, sink->buffer + done, sink->used - done, sink->offset + (int64_t)done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            sink->error = errno;
        }
    }
    sink->offset = sink_position(sink);
    sink->used = 0;
}

void sink_write(Sink *sink, const char *bytes, size_t length) {
    while (length > SINK_CAPACITY - sink->used) {
        size_t room = SINK_CAPACITY - sink->used;
        memcpy(sink->buffer + sink->used, bytes, room);
        sink->used = SINK_CAPACITY;
        sink_flush(sink);
        bytes += room;
        length -= room;
    }
    memcpy(sink->buffer + sink->used, bytes, length);
    sink->used += length;
}

void sink_rewind(Sink *sink, int64_t position) {
    if (position < sink->offset) {
        sink->offset = position;
    }
    sink->used = (size_t)(position - sink->offset);
}

int sink_finish(Sink *sink) {
    sink_flush(sink);
    if (!sink->error && ftruncate(sink->fd, sink->offset) < 0) {
        sink->error = errno;
    }
    return sink->error;
}
