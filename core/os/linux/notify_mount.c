#include "os/notify_mount.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>

static const uint32_t FUSE_TYPE = 0x65735546;

static const uint32_t SHARED_TYPES[] = {
    0x00006969, // NFS
    0x0000517b, // SMB
    0xfe534d42, // SMB 2 and 3
    0xff534d42, // CIFS
    0x01021997, // 9p: WSL 2's Windows drives, QEMU, gVisor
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

// These keep their data where nobody else writes. Any other may be virtiofs, sshfs or the like.
static const char *const LOCAL_FUSE_NAMES[] = {
    "fuseblk", // ntfs-3g, exFAT and whatever else is on a block device
    "fuse.fuse-overlayfs",
    "fuse.gocryptfs",
    "fuse.encfs",
    "fuse.cryfs",
    "fuse.securefs",
};

static bool is_local_fuse_name(const char *name, size_t length) {
    for (size_t i = 0; i < sizeof LOCAL_FUSE_NAMES / sizeof *LOCAL_FUSE_NAMES; i++) {
        if (strlen(LOCAL_FUSE_NAMES[i]) == length &&
            memcmp(name, LOCAL_FUSE_NAMES[i], length) == 0) {
            return true;
        }
    }
    return false;
}

// Each line of the table reads "ID PARENT MAJOR:MINOR … - TYPE …", and spaces in paths are escaped.
static bool is_local_fuse(const char *folder) {
    struct stat info;
    FILE *mounts = stat(folder, &info) == 0 ? fopen("/proc/self/mountinfo", "re") : NULL;
    if (!mounts) {
        return false;
    }
    char device[32];
    snprintf(device, sizeof device, " %u:%u ", major(info.st_dev), minor(info.st_dev));
    bool is_local = false;
    char *line = NULL;
    size_t capacity = 0;
    while (!is_local && getline(&line, &capacity, mounts) > 0) {
        const char *dash = strstr(line, " - ");
        if (dash && strstr(line, device)) {
            const char *name = dash + strlen(" - ");
            is_local = is_local_fuse_name(name, strcspn(name, " "));
        }
    }
    free(line);
    fclose(mounts);
    return is_local;
}

bool notify_mount_is_shared(const char *folder) {
    struct statfs system;
    if (statfs(folder, &system) < 0) {
        return false;
    }
    if ((uint32_t)system.f_type == FUSE_TYPE) {
        return !is_local_fuse(folder);
    }
    for (size_t i = 0; i < sizeof SHARED_TYPES / sizeof *SHARED_TYPES; i++) {
        if ((uint32_t)system.f_type == SHARED_TYPES[i]) {
            return true;
        }
    }
    return false;
}
