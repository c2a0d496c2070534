#include "jsonl/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "descriptor.h"
#include "os/errors.h"
#include "stat/regular.h"

bool source_fail(Source *source, int error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(source->message, sizeof source->message, format, arguments);
    va_end(arguments);
    source->error = error;
    return false;
}

bool source_fail_as_system(Source *source, int error) {
    return source_fail(source, error, "%s", error_description(error));
}

bool source_check_size(Source *source, uint64_t size) {
    return size <= SOURCE_MAX_SIZE ||
           source_fail(source, UV_EINVAL, "the log is over the limit of 8 GiB unpacked");
}

static size_t read_plain(Source *source, char *buffer, size_t size) {
    int count = descriptor_read(source->fd, buffer, size, source->offset);
    if (count < 0) {
        source_fail_as_system(source, count);
        return 0;
    }
    source->offset += count;
    return (size_t)count;
}

bool source_open_plain(Source *source, const char *path, int64_t offset) {
    uv_stat_t info;
    *source = (Source){.read = read_plain, .fd = regular_open(path, &info), .offset = offset};
    if (source->fd == UV_EINVAL) {
        return source_fail(source, UV_EINVAL, "not a regular file");
    }
    if (source->fd < 0) {
        return source_fail_as_system(source, source->fd);
    }
    return source_check_size(source, info.st_size);
}

size_t source_read(Source *source, char *buffer, size_t size) {
    size_t count = source->read(source, buffer, size);
    source->delivered += (int64_t)count;
    return source_check_size(source, (uint64_t)source->delivered) ? count : 0;
}

void source_close(Source *source) {
    if (source->close) {
        source->close(source);
    }
    if (source->read && source->fd >= 0) {
        descriptor_close(source->fd);
    }
    source->read = NULL;
    source->close = NULL;
}

typedef struct {
    ZSTD_DStream *stream;
    ZSTD_inBuffer input;
    bool inside_frame;
    char packed[ZSTD_BLOCKSIZE_MAX];
} ZstdDecoder;

// A frame need not declare its size; then the limit is met only by unpacking that much.
static bool check_declared_size(Source *source, const ZSTD_inBuffer *frame) {
    unsigned long long size =
        ZSTD_getFrameContentSize((const char *)frame->src + frame->pos, frame->size - frame->pos);
    return size >= ZSTD_CONTENTSIZE_ERROR || source_check_size(source, size);
}

static size_t read_zstd(Source *source, char *buffer, size_t size) {
    ZstdDecoder *zstd = source->decoder;
    ZSTD_outBuffer output = {.dst = buffer, .size = size};
    while (output.pos == 0) {
        if (zstd->input.pos == zstd->input.size) {
            size_t count = read_plain(source, zstd->packed, sizeof zstd->packed);
            zstd->input = (ZSTD_inBuffer){.src = zstd->packed, .size = count};
        }
        if (zstd->input.size == 0 && !zstd->inside_frame) {
            break;
        }
        if (!zstd->inside_frame && !check_declared_size(source, &zstd->input)) {
            break;
        }
        size_t result = ZSTD_decompressStream(zstd->stream, &output, &zstd->input);
        if (ZSTD_isError(result)) {
            source_fail(source, UV_EINVAL, "damaged zstd data: %s", ZSTD_getErrorName(result));
            return 0;
        }
        zstd->inside_frame = result != 0;
        if (zstd->input.size == 0 && output.pos == 0) {
            source->torn = zstd->inside_frame;
            break;
        }
    }
    return output.pos;
}

static void close_zstd(Source *source) {
    ZstdDecoder *zstd = source->decoder;
    ZSTD_freeDStream(zstd->stream);
    free(zstd);
}

bool source_open_zstd(Source *source, const char *path) {
    if (!source_open_plain(source, path, 0)) {
        return false;
    }
    ZstdDecoder *zstd = calloc(1, sizeof *zstd);
    if (!zstd) {
        return source_fail_as_system(source, UV_ENOMEM);
    }
    source->decoder = zstd;
    source->read = read_zstd;
    source->close = close_zstd;
    zstd->stream = ZSTD_createDStream();
    return zstd->stream || source_fail_as_system(source, UV_ENOMEM);
}
