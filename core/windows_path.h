// Windows paths as text, on every system: a log made there may be read anywhere.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

static inline bool windows_path_has_drive(const char *path) {
    int letter = path[0] | ('a' - 'A');
    return letter >= 'a' && letter <= 'z' && path[1] == ':';
}

static inline bool windows_path_has_server(const char *path) {
    return path[0] == '/' && path[1] == '/' && path[2] != '/' && path[2] != '\0';
}

// The length of the `C:` or `//server/share` that a respelt path starts with, or 0.
static inline size_t windows_path_volume_length(const char *path) {
    if (windows_path_has_drive(path)) {
        return 2;
    }
    if (!windows_path_has_server(path)) {
        return 0;
    }
    size_t server_end = 2 + strcspn(path + 2, "/");
    if (!path[server_end]) {
        return server_end;
    }
    return server_end + 1 + strcspn(path + server_end + 1, "/");
}

static inline void windows_path_drop_start(char *path, size_t count) {
    memmove(path, path + count, strlen(path + count) + 1);
}

// Takes off the `//?/` before a drive or a share. A pipe has no other spelling, and keeps it.
static inline void windows_path_drop_namespace(char *path) {
    if (strncmp(path, "//?/", 4) != 0 && strncmp(path, "//./", 4) != 0) {
        return;
    }
    const char *name = path + 4;
    if (windows_path_has_drive(name)) {
        windows_path_drop_start(path, 4);
    } else if (strspn(name, "Uu") == 1 && strspn(name + 1, "Nn") == 1 &&
               strspn(name + 2, "Cc") == 1 && name[3] == '/') {
        windows_path_drop_start(path + 2, 6);
    }
}

// Rewrites a path in place with single forward slashes, an upper-case drive and no `\\?\`.
static inline char *windows_path_respell(char *path) {
    size_t kept = 0;
    for (const char *at = path; *at; at++) {
        if (*at != '\\' && *at != '/') {
            path[kept++] = *at;
        } else if (kept < 2 || path[kept - 1] != '/') { // a share starts with two
            path[kept++] = '/';
        }
    }
    path[kept] = '\0';
    windows_path_drop_namespace(path);
    if (windows_path_has_drive(path) && path[0] >= 'a') {
        path[0] = (char)(path[0] - 'a' + 'A');
    }
    return path;
}
