#include "os/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

bool folder_lstat_listed(const uv_dir_t *stream, const char *name, uv_stat_t *info) {
    struct statx found;
    if (statx(dirfd(stream->dir), name, AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT,
              STATX_BASIC_STATS | STATX_BTIME, &found) < 0) {
        return false;
    }
    info->st_dev = makedev(found.stx_dev_major, found.stx_dev_minor);
    info->st_ino = found.stx_ino;
    info->st_mode = found.stx_mode;
    info->st_nlink = found.stx_nlink;
    info->st_size = found.stx_size;
    info->st_mtim = (uv_timespec_t){found.stx_mtime.tv_sec, found.stx_mtime.tv_nsec};
    info->st_ctim = (uv_timespec_t){found.stx_ctime.tv_sec, found.stx_ctime.tv_nsec};
    info->st_birthtim = (uv_timespec_t){found.stx_btime.tv_sec, found.stx_btime.tv_nsec};
    return true;
}

bool folder_open(const char *path, uv_file *folder) {
    *folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return *folder >= 0;
}

int folder_stat(uv_file folder, const char *relative, uv_stat_t *info) {
    struct stat found;
    if (fstatat(folder, relative, &found, 0) < 0) {
        return uv_translate_sys_error(errno);
    }
    info->st_dev = found.st_dev;
    info->st_ino = found.st_ino;
    info->st_size = (uint64_t)found.st_size;
    info->st_mtim = (uv_timespec_t){found.st_mtim.tv_sec, found.st_mtim.tv_nsec};
    info->st_ctim = (uv_timespec_t){found.st_ctim.tv_sec, found.st_ctim.tv_nsec};
    return 0;
}

void folder_close(uv_file folder) {
    close(folder);
}
