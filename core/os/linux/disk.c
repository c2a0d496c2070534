#include "os/disk.h"

#include <linux/magic.h>
#include <stdint.h>
#include <sys/vfs.h>

bool disk_is_local(const char *path) {
    struct statfs system;
    if (statfs(path, &system) < 0) {
        return false;
    }
    switch ((uint32_t)system.f_type) {
    case BTRFS_SUPER_MAGIC:
    case EXT4_SUPER_MAGIC:
    case F2FS_SUPER_MAGIC:
    case OVERLAYFS_SUPER_MAGIC:
    case TMPFS_MAGIC:
    case XFS_SUPER_MAGIC:
        return true;
    default:
        return false;
    }
}
