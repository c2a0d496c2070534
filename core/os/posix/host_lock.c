#include "os/host_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/file.h"

int host_lock_take(struct host_lock *lock, const char *path, const char *prefix) {
    (void)prefix;
    lock->handle = -1;
    struct stat info;
    if (stat(path, &info) < 0 || !S_ISREG(info.st_mode)) {
        return 0;
    }
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) {
        return uv_translate_sys_error(errno);
    }
    lock->handle = file;
    int error = file_try_lock(file);
    if (error) {
        host_lock_release(lock);
    }
    return error;
}

void host_lock_release(struct host_lock *lock) {
    if (lock->handle != -1) {
        close((int)lock->handle);
        lock->handle = -1;
    }
}
