#include "jsonl/sink.h"

#include "descriptor.h"
#include "stat/version.h"

void sink_init(Sink *sink, int fd) {
    sink->fd = fd;
    sink->used = 0;
    uv_stat_t info;
    sink->error = version_fstat(fd, &info);
    sink->offset = sink->error ? 0 : (int64_t)info.st_size;
}

void sink_flush(Sink *sink) {
    if (!sink->error) {
        sink->error = descriptor_write(sink->fd, sink->buffer, sink->used, sink->offset);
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
    if (!sink->error) {
        sink->error = descriptor_truncate(sink->fd, sink->offset);
    }
    return sink->error;
}
