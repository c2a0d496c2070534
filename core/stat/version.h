// What stat says about a file, as a token that changes whenever the file does.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <uv.h>

enum {
    VERSION_TOKEN_SIZE = 112
};

// Values that version_digest never gives.
enum {
    VERSION_ABSENT = 0,
    VERSION_UNKNOWN = 1
};

// These return 0 or a libuv error, need no loop, and may run on any thread.
int version_stat(const char *path, uv_stat_t *info);
int version_lstat(const char *path, uv_stat_t *info);
int version_fstat(int descriptor, uv_stat_t *info);

// Whether an error from them means that there is no such file.
static inline int version_is_absence(int error) {
    return error == UV_ENOENT || error == UV_ENOTDIR;
}

// Windows has no S_ISLNK. A junction there counts as a link.
static inline bool version_is_link(const uv_stat_t *info) {
    return (info->st_mode & S_IFMT) == S_IFLNK;
}

int64_t version_nanoseconds(uv_timespec_t time);

// Writes `dev:ino:size:mtimeNs:ctimeNs`, with no NUL after it, and returns its length.
size_t version_token(const uv_stat_t *info, char token[VERSION_TOKEN_SIZE]);

// The same five fields in eight bytes, for keeping millions of them.
uint64_t version_digest(const uv_stat_t *info);

// The digest of the file that `path` leads to, or VERSION_ABSENT.
uint64_t version_digest_at(const char *path);
