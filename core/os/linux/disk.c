#include "os/disk.h"

#include <stdint.h>
#include <sys/vfs.h>

// As in statfs(2). musl comes without the kernel's headers, which name them.
#define BTRFS_SUPER_MAGIC 0x9123683E
#define EXT4_SUPER_MAGIC 0xEF53
#define F2FS_SUPER_MAGIC 0xF2F52010
#define OVERLAYFS_SUPER_MAGIC 0x794C7630
#define TMPFS_MAGIC 0x01021994
#define XFS_SUPER_MAGIC 0x58465342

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
