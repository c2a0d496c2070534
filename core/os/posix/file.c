#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "alloc.h"

static int error_if_negative(int result) {
    return result < 0 ? uv_translate_sys_error(errno) : 0;
}

bool file_error_may_pass(int error) {
    (void)error;
    return false;
}

const char *file_error_note(int error) {
    (void)error;
    return "";
}

int file_check_access(const char *path, int rights) {
    return error_if_negative(access(path, rights));
}

int file_try_rename(const char *from, const char *to) {
    return error_if_negative(rename(from, to));
}

// Apple's dirname() keeps its result in one buffer for all threads.
static char *parent_of(const char *path) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    while (length > 0 && path[length - 1] != '/') {
        length--;
    }
    return alloc_format("%.*s.", (int)length, path);
}

int file_sync_parent(const char *path) {
    char *parent = parent_of(path);
    int folder = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int error = error_if_negative(folder);
    free(parent);
    if (error) {
        return error;
    }
    uv_fs_t request;
    error = uv_fs_fsync(NULL, &request, folder, NULL);
    close(folder);
    // UV_EINVAL: this file system does not sync folders.
    return error == UV_EINVAL ? 0 : error;
}

int file_try_lock(uv_file file) {
    return error_if_negative(flock(file, LOCK_EX | LOCK_NB));
}

const void *file_map(uv_file file, size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

void file_unmap(const void *bytes, size_t size) {
    munmap((void *)bytes, size);
}

void file_settle_stat(uv_stat_t *info) {
    (void)info;
}
