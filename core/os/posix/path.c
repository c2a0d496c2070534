#include "os/path.h"

#include <errno.h>
#include <uv.h>

#include "alloc.h"

bool path_is_absolute(const char *path) {
    return path[0] == '/';
}

size_t path_volume_length(const char *path) {
    (void)path;
    return 0;
}

char *path_from_outside(const char *path) {
    return alloc_string(path);
}

int path_real(const char *path, char **real) {
    *real = realpath(path, NULL);
    return *real ? 0 : uv_translate_sys_error(errno);
}
