#include "stat/regular.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stat/version.h"

// A file that grows meanwhile is cut at `size`; its version has moved on by then anyway.
static int read_up_to(int descriptor, size_t size, char **content, size_t *length) {
    char *bytes = malloc(size + 1);
    if (!bytes) {
        return UV_ENOMEM;
    }
    size_t filled = 0;
    while (filled < size) {
        ssize_t count = read(descriptor, bytes + filled, size - filled);
        if (count > 0) {
            filled += (size_t)count;
        } else if (count == 0) {
            break;
        } else if (errno != EINTR) {
            int error = uv_translate_sys_error(errno);
            free(bytes);
            return error;
        }
    }
    bytes[filled] = '\0';
    *content = bytes;
    *length = filled;
    return 0;
}

static int check_regular(int error, const uv_stat_t *info) {
    if (error) {
        return error;
    }
    return S_ISREG(info->st_mode) ? 0 : UV_EINVAL;
}

int regular_open(const char *path, uv_stat_t *info) {
    int error = check_regular(version_stat(path, info), info);
    if (error) {
        return error;
    }
    // The path may be swapped for a FIFO at this very moment: do not block, and look again.
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) {
        return uv_translate_sys_error(errno);
    }
    error = check_regular(version_fstat(descriptor, info), info);
    if (error) {
        close(descriptor);
        return error;
    }
    return descriptor;
}

int regular_read(const char *path, size_t limit, uv_stat_t *info, char **content, size_t *length) {
    int descriptor = regular_open(path, info);
    if (descriptor < 0) {
        return descriptor;
    }
    int error =
        info->st_size > limit ? UV_EFBIG : read_up_to(descriptor, info->st_size, content, length);
    close(descriptor);
    return error;
}
