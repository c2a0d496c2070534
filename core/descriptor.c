#include "descriptor.h"

#include "os/private.h"
#include "retry.h"

// libuv counts the bytes of one call in an int.
enum {
    MOST_AT_ONCE = 1 << 30
};

static int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

static uv_buf_t first_part(const void *bytes, size_t size) {
    return uv_buf_init((char *)bytes, size < MOST_AT_ONCE ? (unsigned)size : MOST_AT_ONCE);
}

uv_file descriptor_try_open(const char *path, int flags, int mode) {
    if (flags & UV_FS_O_CREAT && mode == DESCRIPTOR_OWNER_ONLY) {
        return private_open(path, flags);
    }
    uv_fs_t request;
    return finish(&request, uv_fs_open(NULL, &request, path, flags, mode, NULL));
}

uv_file descriptor_open(const char *path, int flags, int mode, unsigned patience_ms) {
    struct retry retry = {.patience_ms = patience_ms};
    uv_file file = 0;
    do {
        file = descriptor_try_open(path, flags, mode);
    } while (retry_after(&retry, file));
    return file;
}

int descriptor_read(uv_file file, void *buffer, size_t size, int64_t offset) {
    uv_buf_t part = first_part(buffer, size);
    uv_fs_t request;
    int count = 0;
    do {
        count = finish(&request, uv_fs_read(NULL, &request, file, &part, 1, offset, NULL));
    } while (count == UV_EINTR);
    return count;
}

int descriptor_write(uv_file file, const void *data, size_t size, int64_t offset) {
    for (size_t done = 0; done < size;) {
        uv_buf_t part = first_part((const char *)data + done, size - done);
        int64_t place = offset == DESCRIPTOR_HERE ? offset : offset + (int64_t)done;
        uv_fs_t request;
        int count = finish(&request, uv_fs_write(NULL, &request, file, &part, 1, place, NULL));
        if (count < 0) {
            return count;
        }
        done += (size_t)count;
    }
    return 0;
}

int descriptor_truncate(uv_file file, int64_t size) {
    uv_fs_t request;
    return finish(&request, uv_fs_ftruncate(NULL, &request, file, size, NULL));
}

int descriptor_set_mode(uv_file file, int mode) {
    uv_fs_t request;
    return finish(&request, uv_fs_fchmod(NULL, &request, file, mode, NULL));
}

int descriptor_sync(uv_file file) {
    uv_fs_t request;
    return finish(&request, uv_fs_fsync(NULL, &request, file, NULL));
}

int descriptor_close(uv_file file) {
    uv_fs_t request;
    return finish(&request, uv_fs_close(NULL, &request, file, NULL));
}
