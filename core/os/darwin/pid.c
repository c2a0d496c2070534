#include "os/pid.h"

#include <errno.h>
#include <signal.h>
#include <sys/sysctl.h>

#include "table_key.h"

bool pid_realm(uint64_t *realm) {
    char boot[64];
    size_t size = sizeof boot;
    if (sysctlbyname("kern.bootsessionuuid", boot, &size, NULL, 0) < 0) {
        return false;
    }
    *realm = table_key(0, boot, size);
    return true;
}

bool pid_find_holder(int pid, struct pid_holder *holder) {
    int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, pid};
    struct kinfo_proc found;
    size_t size = sizeof found;
    // For a pid that nobody has, this succeeds and gives nothing.
    if (sysctl(name, 4, &found, &size, NULL, 0) < 0 || size != sizeof found) {
        return false;
    }
    struct timeval start = found.kp_proc.p_starttime;
    holder->start = (uint32_t)(start.tv_sec * 1000 + start.tv_usec / 1000);
    holder->ended = found.kp_proc.p_stat == SZOMB;
    return true;
}

bool pid_is_unused(int pid) {
    return kill(pid, 0) < 0 && errno == ESRCH;
}

// Containers run in a virtual machine, whose processes cannot be seen from here.
bool pid_is_unused_everywhere(int pid) {
    (void)pid;
    return false;
}
