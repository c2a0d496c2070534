#include "os/owner.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool owner_is_us(const char *path) {
    struct stat info;
    if (lstat(path, &info) < 0) {
        return false;
    }
    const char *before_sudo = geteuid() == 0 ? getenv("SUDO_UID") : NULL;
    return info.st_uid == geteuid() ||
           (before_sudo && info.st_uid == strtoul(before_sudo, NULL, 10));
}
