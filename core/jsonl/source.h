// The bytes of a log, from a plain file, a run of zstd frames or an entry of a zip.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <uv.h>

#define SOURCE_MAX_SIZE ((int64_t)8 << 30)

typedef struct Source Source;

struct Source {
    size_t (*read)(Source *source, char *buffer, size_t size);
    void (*close)(Source *source);
    void *decoder;
    uv_file fd;
    int64_t offset; // of the next read in the file
    int64_t delivered;
    bool torn; // the data stopped inside a zstd frame
    int error; // a libuv error; UV_EINVAL for bad content
    char message[200];
};

// Each returns false with `error` and `message` set. Call source_close either way.
bool source_open_plain(Source *source, const char *path, int64_t offset);
bool source_open_zstd(Source *source, const char *path);
bool source_open_zip(Source *source, const char *path);

// The name of a zip's entry, or NULL past the last. Select one before reading.
const char *source_zip_name(Source *source, size_t index);
bool source_zip_select(Source *source, const char *name);

// Returns 0 at the end and on failure.
size_t source_read(Source *source, char *buffer, size_t size);
void source_close(Source *source);

// For those who read or implement a source. All return false for a failure.
__attribute__((format(printf, 3, 4))) bool source_fail(Source *source, int error,
                                                       const char *format, ...);
bool source_fail_as_system(Source *source, int error);
bool source_check_size(Source *source, uint64_t size);
