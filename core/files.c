#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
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

static int open_temporary(struct replacement *replacement) {
    char uuid[UUID_SIZE];
    int error = uuid_generate(uuid);
    if (error) {
        return error;
    }
    char *name = NULL;
    if (asprintf(&name, "%s.%d.%s.tmp", replacement->target, getpid(), uuid) < 0) {
        return -ENOMEM;
    }
    replacement->temporary = name;
    int flags = replacement->flags;
    replacement->fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode_for(flags));
    if (replacement->fd < 0) {
        return -errno;
    }
    struct stat old;
    if (!(flags & FILE_PRIVATE) && stat(replacement->target, &old) == 0) {
        return fchmod(replacement->fd, old.st_mode & 0777) < 0 ? -errno : 0;
    }
    return 0;
}

int replacement_begin(struct replacement *replacement, const char *target, int flags) {
    char *resolved = realpath(target, NULL);
    *replacement = (struct replacement){
        .fd = -1,
        .flags = flags,
        .target = resolved ? resolved : strdup(target),
    };
    int error = replacement->target ? open_temporary(replacement) : -ENOMEM;
    if (error) {
        replacement_discard(replacement);
    }
    return error;
}

static int publish(struct replacement *replacement) {
    int synced = !(replacement->flags & FILE_UNSYNCED);
    if (synced && fsync(replacement->fd) < 0) {
        return -errno;
    }
    if (rename(replacement->temporary, replacement->target) < 0) {
        return -errno;
    }
    close(replacement->fd);
    replacement->fd = -1;
    return synced ? file_sync_parent(replacement->target) : 0;
}

int replacement_commit(struct replacement *replacement) {
    int error = publish(replacement);
    replacement_discard(replacement);
    return error;
}

void replacement_discard(struct replacement *replacement) {
    if (replacement->temporary && replacement->fd >= 0) {
        close(replacement->fd);
        unlink(replacement->temporary);
    }
    free(replacement->temporary);
    free(replacement->target);
    *replacement = (struct replacement){.fd = -1};
}

int file_replace(const char *path, const void *data, size_t size, int flags) {
    struct replacement replacement;
    int error = replacement_begin(&replacement, path, flags);
    if (!error) {
        error = file_write_all(replacement.fd, data, size);
    }
    if (!error) {
        return replacement_commit(&replacement);
    }
    replacement_discard(&replacement);
    return error;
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
    if (error && ftruncate(fd, before.st_size) < 0) {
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
