#include "os/disk.h"

#include <sys/mount.h>

bool disk_is_local(const char *path) {
    struct statfs system;
    return statfs(path, &system) == 0 && (system.f_flags & MNT_LOCAL);
}
