#include "os/notify_mount.h"

#include <stddef.h>
#include <stdint.h>
#include <sys/vfs.h>

static const uint32_t SHARED_TYPES[] = {
    0x00006969, // NFS
    0x0000517b, // SMB
    0xfe534d42, // SMB 2 and 3
    0xff534d42, // CIFS
    0x01021997, // 9p: WSL 2's Windows drives, QEMU, gVisor
    0x65735546, // FUSE: virtiofs, sshfs, VMware's shared folders
    0x6a656a63, // Docker Desktop's fakeowner, which lies over virtiofs
    0x786f4256, // VirtualBox's shared folders
    0x7c7c6673, // Parallels' shared folders
    0x00c36400, // Ceph
    0x5346414f, // OpenAFS
    0x6b414653, // The kernel's AFS
    0x0bd00bd0, // Lustre
    0x47504653, // GPFS
    0x01161970, // GFS2
    0x7461636f, // OCFS2
};

bool notify_mount_is_shared(const char *folder) {
    struct statfs system;
    if (statfs(folder, &system) < 0) {
        return false;
    }
    for (size_t i = 0; i < sizeof SHARED_TYPES / sizeof *SHARED_TYPES; i++) {
        if ((uint32_t)system.f_type == SHARED_TYPES[i]) {
            return true;
        }
    }
    return false;
}
