#include "windows_path.h"

#include <stdbool.h>
#include <string.h>

enum {
    NAMESPACE_SIZE = sizeof "//?/" - 1
};

static char upper(char letter) {
    return letter >= 'a' && letter <= 'z' ? (char)(letter - 'a' + 'A') : letter;
}

static bool has_drive(const char *path) {
    return upper(path[0]) >= 'A' && upper(path[0]) <= 'Z' && path[1] == ':';
}

static bool has_namespace(const char *path) {
    return strncmp(path, "//?/", NAMESPACE_SIZE) == 0 ||
           strncmp(path, "//./", NAMESPACE_SIZE) == 0 ||
           strncmp(path, "/?\?/", NAMESPACE_SIZE) == 0;
}

static bool is_share(const char *name) {
    return upper(name[0]) == 'U' && upper(name[1]) == 'N' && upper(name[2]) == 'C' &&
           name[3] == '/';
}

// A pipe or a volume without a letter has no other spelling, and keeps its prefix.
static void drop_namespace(char *path) {
    const char *name = path + NAMESPACE_SIZE;
    if (has_drive(name) && name[2] == '/') {
        memmove(path, name, strlen(name) + 1);
    } else if (is_share(name)) {
        memmove(path + 1, name + 3, strlen(name + 3) + 1);
    }
}

// The two slashes that begin a share stay.
static void drop_repeated_slashes(char *path) {
    size_t kept = 0;
    for (size_t at = 0; path[at]; at++) {
        if (path[at] != '/' || kept < 2 || path[kept - 1] != '/') {
            path[kept++] = path[at];
        }
    }
    path[kept] = '\0';
}

void windows_path_respell(char *path) {
    for (char *at = strchr(path, '\\'); at; at = strchr(at, '\\')) {
        *at = '/';
    }
    if (has_namespace(path)) {
        drop_namespace(path);
    }
    drop_repeated_slashes(path);
    if (has_drive(path)) {
        path[0] = upper(path[0]);
        return;
    }
    size_t top = windows_path_top(path);
    if (top && !has_namespace(path) && strcmp(path + top, "/") == 0) {
        path[top] = '\0';
    }
}

size_t windows_path_top(const char *path) {
    if (has_drive(path)) {
        return path[2] == '/' ? 3 : 0;
    }
    if (path[0] != '/' || path[1] != '/') {
        return 0;
    }
    size_t server = strcspn(path + 2, "/");
    if (server == 0 || !path[2 + server]) {
        return 0;
    }
    size_t share = strcspn(path + 3 + server, "/");
    return share ? 3 + server + share : 0;
}
