#include "stat/buffered.h"

#include <string.h>

#include "descriptor.h"
#include "stat/regular.h"

int buffered_open(struct buffered *input, const char *path) {
    uv_stat_t info;
    input->file = regular_open(path, &info);
    input->offset = 0;
    input->start = input->end = 0;
    return input->file < 0 ? input->file : 0;
}

// How many bytes the buffer has ready, up to `wanted`. It is 0 only at the end.
static size_t ready(struct buffered *input, size_t wanted) {
    if (input->start == input->end) {
        int count = descriptor_read(input->file, input->bytes, sizeof input->bytes, input->offset);
        input->start = 0;
        input->end = count < 0 ? 0 : (size_t)count;
        input->offset += (int64_t)input->end;
    }
    size_t held = input->end - input->start;
    return held < wanted ? held : wanted;
}

static size_t take(struct buffered *input, char *bytes, size_t count) {
    memcpy(bytes, input->bytes + input->start, count);
    input->start += count;
    return count;
}

bool buffered_read(struct buffered *input, void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        size_t part = ready(input, count - done);
        if (part == 0) {
            return false;
        }
        done += take(input, (char *)bytes + done, part);
    }
    return true;
}

size_t buffered_read_through(struct buffered *input, char delimiter, char *bytes, size_t capacity) {
    size_t done = 0;
    for (size_t part = 0; (part = ready(input, capacity - done)) > 0;) {
        const char *first = input->bytes + input->start;
        const char *found = memchr(first, delimiter, part);
        if (found) {
            return done + take(input, bytes + done, (size_t)(found - first) + 1);
        }
        done += take(input, bytes + done, part);
    }
    return done;
}

void buffered_skip(struct buffered *input, uint32_t count) {
    input->offset += (int64_t)count - (int64_t)(input->end - input->start);
    input->start = input->end = 0;
}

void buffered_close(struct buffered *input) {
    descriptor_close(input->file);
}
