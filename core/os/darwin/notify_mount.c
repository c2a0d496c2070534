#include "os/notify_mount.h"

#include <string.h>
#include <sys/mount.h>

// A FUSE volume or a virtual machine's shared folder may call itself local.
bool notify_mount_is_shared(const char *folder) {
    struct statfs system;
    if (statfs(folder, &system) < 0) {
        return false;
    }
    return !(system.f_flags & MNT_LOCAL) || strstr(system.f_fstypename, "fuse") ||
           strcmp(system.f_fstypename, "AppleVirtIOFS") == 0;
}
