#include "os/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static int stat_at(int folder, const char *name, int flags, uv_stat_t *info) {
    struct stat found;
    if (fstatat(folder, name, &found, flags) < 0) {
        return uv_translate_sys_error(errno);
    }
    // Each is widened as libuv widens it, since the two are compared.
    info->st_dev = found.st_dev;
    info->st_ino = found.st_ino;
    info->st_mode = found.st_mode;
    info->st_nlink = found.st_nlink;
    info->st_size = found.st_size;
    info->st_mtim = (uv_timespec_t){found.st_mtimespec.tv_sec, found.st_mtimespec.tv_nsec};
    info->st_ctim = (uv_timespec_t){found.st_ctimespec.tv_sec, found.st_ctimespec.tv_nsec};
    info->st_birthtim =
        (uv_timespec_t){found.st_birthtimespec.tv_sec, found.st_birthtimespec.tv_nsec};
    return 0;
}

bool folder_lstat_listed(const uv_dir_t *stream, const char *name, uv_stat_t *info) {
    return stat_at(dirfd(stream->dir), name, AT_SYMLINK_NOFOLLOW, info) == 0;
}

bool folder_open(const char *path, uv_file *folder) {
    *folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return *folder >= 0;
}

int folder_stat(uv_file folder, const char *relative, uv_stat_t *info) {
    return stat_at(folder, relative, 0, info);
}

void folder_close(uv_file folder) {
    close(folder);
}
