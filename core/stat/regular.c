#include "stat/regular.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "descriptor.h"
#include "retry.h"
#include "stat/version.h"

// A file that grows meanwhile is cut at `size`; its version has moved on by then anyway.
static int read_up_to(int descriptor, size_t size, char **content, size_t *length) {
    char *bytes = malloc(size + 1);
    if (!bytes) {
        return UV_ENOMEM;
    }
    size_t filled = 0;
    while (filled < size) {
        int count = descriptor_read(descriptor, bytes + filled, size - filled, (int64_t)filled);
        if (count > 0) {
            filled += (size_t)count;
        } else if (count == 0) {
            break;
        } else {
            free(bytes);
            return count;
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
    int descriptor = descriptor_open(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY, 0,
                                     RETRY_BRIEF_MS);
    if (descriptor < 0) {
        return descriptor;
    }
    error = check_regular(version_fstat(descriptor, info), info);
    if (error) {
        descriptor_close(descriptor);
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
    descriptor_close(descriptor);
    return error;
}
