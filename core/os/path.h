// How this system spells a path.
//
// Inside the engine a path is UTF-8 with forward slashes. On Windows an absolute one is
// `C:/dir/file` or `//server/share/dir/file`. A top folder ends in its slash: `/`, `C:/` or
// `//server/share/`.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Room for the longest path that the engine handles, and its NUL. PATH_MAX is 260 on Windows.
enum {
    PATH_SIZE = 4096
};

// For a path in the engine's spelling.
bool path_is_absolute(const char *path);

// The length of the drive or share that starts such a path, without the slash after it. It is 0
// where there is none.
size_t path_volume_length(const char *path);

// Whether nothing lies above this folder.
static inline bool path_is_top(const char *path) {
    const char *rest = path + path_volume_length(path);
    return rest[0] == '/' && rest[1] == '\0';
}

// The engine's spelling of a path that came from outside. A relative path stays relative, and `.`,
// `..` and links stay in. On Windows, one that names only a drive or only a root is completed from
// the working folder. The caller frees it.
char *path_from_outside(const char *path);

// The absolute path with no link in it, in the engine's spelling. Returns 0 or a libuv error. The
// caller frees `*real`, which is NULL on failure.
int path_real(const char *path, char **real);
