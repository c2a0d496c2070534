#include "stat/version.h"

#include <string.h>

#include "os/file.h"

static int finish(uv_fs_t *request, int result, uv_stat_t *info) {
    *info = request->statbuf;
    file_settle_stat(info);
    uv_fs_req_cleanup(request);
    return result;
}

int version_stat(const char *path, uv_stat_t *info) {
    uv_fs_t request;
    return finish(&request, uv_fs_stat(NULL, &request, path, NULL), info);
}

int version_lstat(const char *path, uv_stat_t *info) {
    uv_fs_t request;
    return finish(&request, uv_fs_lstat(NULL, &request, path, NULL), info);
}

int version_fstat(int descriptor, uv_stat_t *info) {
    uv_fs_t request;
    return finish(&request, uv_fs_fstat(NULL, &request, descriptor, NULL), info);
}

int64_t version_nanoseconds(uv_timespec_t time) {
    // Unsigned, so that a date centuries away wraps instead of overflowing.
    return (int64_t)((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
}

// Writes the digits so that they end at `end`, and returns where they start.
static char *put_before(char *end, uint64_t number) {
    do {
        *--end = (char)('0' + number % 10);
    } while (number /= 10);
    return end;
}

static char *put_time_before(char *end, uv_timespec_t time) {
    int64_t nanoseconds = version_nanoseconds(time);
    end = put_before(end, nanoseconds < 0 ? -(uint64_t)nanoseconds : (uint64_t)nanoseconds);
    if (nanoseconds < 0) {
        *--end = '-';
    }
    return end;
}

// A check does this for every file that was read, and snprintf would take a fifth of its time.
size_t version_token(const uv_stat_t *info, char token[VERSION_TOKEN_SIZE]) {
    const uint64_t numbers[] = {info->st_size, info->st_ino, info->st_dev};
    char *end = token + VERSION_TOKEN_SIZE;
    char *start = put_time_before(end, info->st_ctim);
    *--start = ':';
    start = put_time_before(start, info->st_mtim);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        *--start = ':';
        start = put_before(start, numbers[i]);
    }
    memmove(token, start, (size_t)(end - start));
    return (size_t)(end - start);
}

uint64_t version_digest(const uv_stat_t *info) {
    const uint64_t fields[] = {info->st_dev, info->st_ino, info->st_size,
                               (uint64_t)version_nanoseconds(info->st_mtim),
                               (uint64_t)version_nanoseconds(info->st_ctim)};
    uint64_t digest = 0;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        digest = (digest ^ fields[i]) * 0x9e3779b97f4a7c15U;
        digest ^= digest >> 32;
    }
    return digest > VERSION_UNKNOWN ? digest : digest + 2;
}

uint64_t version_digest_at(const char *path) {
    uv_stat_t info;
    return version_stat(path, &info) < 0 ? VERSION_ABSENT : version_digest(&info);
}
