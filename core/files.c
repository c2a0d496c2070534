#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "uuid.h"

static mode_t mode_for(int flags) {
    return flags & FILE_PRIVATE ? 0600 : 0666;
}

int file_write_all(int fd, const void *data, size_t size) {
    const char *rest = data;
    while (size > 0) {
        ssize_t written = write(fd, rest, size);
        if (written < 0 && errno != EINTR) {
            return -errno;
        }
        if (written > 0) {
            rest += written;
            size -= (size_t)written;
        }
    }
    return 0;
}

int file_sync_parent(const char *path) {
    char *copy = strdup(path);
    if (!copy) {
        return -ENOMEM;
    }
    int fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // EINVAL: this file system does not sync folders.
    int error = fd < 0 || (fsync(fd) < 0 && errno != EINVAL) ? -errno : 0;
    if (fd >= 0) {
        close(fd);
    }
    free(copy);
    return error;
}

// Fills a new file and renames it over the target, or leaves nothing behind.
static int replace_from(const char *temporary, const char *target, const void *data, size_t size,
                        int flags) {
    struct stat old;
    bool exists = stat(target, &old) == 0;
    // Root could otherwise replace /dev/null itself, through a link to it.
    if (exists && !S_ISREG(old.st_mode)) {
        return S_ISDIR(old.st_mode) ? -EISDIR : -EINVAL;
    }
    int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode_for(flags));
    if (fd < 0) {
        return -errno;
    }
    bool keeps_mode = exists && !(flags & FILE_PRIVATE);
    int error = 0;
    if (keeps_mode && fchmod(fd, old.st_mode & 0777) < 0) {
        error = -errno;
    } else {
        error = file_write_all(fd, data, size);
    }
    if (!error && !(flags & FILE_UNSYNCED) && fsync(fd) < 0) {
        error = -errno;
    }
    // A network file system may report a failed write only now.
    if (close(fd) < 0 && !error) {
        error = -errno;
    }
    if (!error && rename(temporary, target) < 0) {
        error = -errno;
    }
    if (error) {
        unlink(temporary);
    }
    return error;
}

int file_replace(const char *path, const void *data, size_t size, int flags) {
    char uuid[UUID_SIZE];
    int error = uuid_generate(uuid);
    if (error) {
        return error;
    }
    char resolved[PATH_MAX];
    char temporary[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    if (snprintf(temporary, PATH_MAX, "%s.%d.%s.tmp", target, getpid(), uuid) >= PATH_MAX) {
        return -ENAMETOOLONG;
    }
    error = replace_from(temporary, target, data, size, flags);
    if (error || flags & FILE_UNSYNCED) {
        return error;
    }
    return file_sync_parent(target);
}

static int append_to(int fd, const char *path, const void *data, size_t size, int flags) {
    struct stat before;
    if (fstat(fd, &before) < 0) {
        return -errno;
    }
    if (!S_ISREG(before.st_mode)) {
        return -EINVAL;
    }
    int error = file_write_all(fd, data, size);
    if (!error && !(flags & FILE_UNSYNCED)) {
        error = fsync(fd) < 0 ? -errno : 0;
        if (!error && before.st_size == 0) {
            error = file_sync_parent(path);
        }
    }
    if (error && !(flags & FILE_SHARED) && ftruncate(fd, before.st_size) < 0) {
        return error; // a torn last line stays, which every reader allows for
    }
    return error;
}

int file_append(const char *path, const void *data, size_t size, int flags) {
    // O_NONBLOCK: opening a FIFO that has taken the file's place must fail, not hang.
    int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC, mode_for(flags));
    if (fd < 0) {
        return -errno;
    }
    int error = append_to(fd, path, data, size, flags);
    close(fd);
    return error;
}
