// Windows has no short cut that is safe. A listing carries sizes and times, but NTFS lets them lag
// behind a file that is open or has several names. And nobody can rename a folder above an open
// one.
#include "os/folder.h"

bool folder_lstat_listed(const uv_dir_t *stream, const char *name, uv_stat_t *info) {
    (void)stream, (void)name, (void)info;
    return false;
}

bool folder_open(const char *path, uv_file *folder) {
    (void)path, (void)folder;
    return false;
}

int folder_stat(uv_file folder, const char *relative, uv_stat_t *info) {
    (void)folder, (void)relative, (void)info;
    return UV_EBADF;
}

void folder_close(uv_file folder) {
    (void)folder;
}
