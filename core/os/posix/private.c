#include "os/private.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static int error_if_negative(int result) {
    return result < 0 ? uv_translate_sys_error(errno) : result;
}

uv_file private_open(const char *path, int flags) {
    return error_if_negative(open(path, flags | O_CLOEXEC, 0600));
}

int private_make_folder(const char *path) {
    return error_if_negative(mkdir(path, 0700));
}

int private_restrict(const char *path) {
    struct stat info;
    int error = error_if_negative(stat(path, &info));
    return error ? error : error_if_negative(chmod(path, S_ISDIR(info.st_mode) ? 0700 : 0600));
}

bool private_is_exposed(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && (info.st_mode & 0077) != 0;
}

void private_copy_list(const char *from, const char *to) {
    (void)from, (void)to;
}
