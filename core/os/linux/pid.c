#include "os/pid.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "table_key.h"

enum {
    // Fields of /proc/<pid>/stat, numbered as in proc(5).
    STATE_FIELD = 3,
    THREADS_FIELD = 20,
    START_FIELD = 22,
    LINE_SIZE = 1024
};

static const ino_t OUTERMOST_PID_NAMESPACE = 0xEFFFFFFC; // The kernel's PROC_PID_INIT_INO.

static bool read_line(const char *path, char line[LINE_SIZE]) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    bool found = fgets(line, LINE_SIZE, file) != NULL;
    (void)fclose(file);
    return found;
}

bool pid_find_holder(int pid, struct pid_holder *holder) {
    char path[sizeof "/proc/-2147483648/task/-2147483648/stat"];
    char line[LINE_SIZE];
    // The first thread's own file has the same fields. qemu-user makes up /proc/<own pid>/stat,
    // with another start for each thread, so a live writer's lock would be taken for an orphan.
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", pid, pid);
    // The program's name comes second, in brackets, and may itself hold spaces and brackets.
    char *rest = read_line(path, line) ? strrchr(line, ')') : NULL;
    if (!rest) {
        return false;
    }
    const char *fields[START_FIELD + 1];
    for (int number = STATE_FIELD - 1; number <= START_FIELD; number++) {
        fields[number] = strsep(&rest, " ");
        if (!rest) {
            return false;
        }
    }
    holder->ended = fields[STATE_FIELD][0] == 'Z' && strcmp(fields[THREADS_FIELD], "1") == 0;
    holder->start = (uint32_t)strtoull(fields[START_FIELD], NULL, 10);
    return true;
}

static ino_t inode_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

// False unless /proc is there and numbers processes as this one does.
bool pid_realm(uint64_t *realm) {
    char self[LINE_SIZE] = {0};
    char boot[LINE_SIZE];
    ino_t pids = inode_of("/proc/self/ns/pid");
    if (!pids || readlink("/proc/self", self, sizeof self - 1) < 0 ||
        strtol(self, NULL, 10) != getpid() || !read_line("/proc/sys/kernel/random/boot_id", boot)) {
        return false;
    }
    // A time namespace shifts the start times that its members see.
    uint64_t namespaces = (uint64_t)inode_of("/proc/self/ns/time") << 32 | pids;
    *realm = table_key(namespaces, boot, strlen(boot));
    return true;
}

bool pid_is_unused(int pid) {
    return kill(pid, 0) < 0 && errno == ESRCH;
}

// The NSpid line ends with the number that a process has in its own namespace.
static bool calls_itself(const char *entry, pid_t pid) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%s/status", entry);
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    char line[LINE_SIZE];
    bool same = false;
    while (!same && fgets(line, sizeof line, file)) {
        const char *last = strncmp(line, "NSpid:", 6) == 0 ? strrchr(line, '\t') : NULL;
        same = last && strtol(last, NULL, 10) == pid;
    }
    (void)fclose(file);
    return same;
}

// Only the outermost namespace sees every process, those of containers included.
bool pid_is_unused_everywhere(int pid) {
    if (!pid_is_unused(pid) || inode_of("/proc/self/ns/pid") != OUTERMOST_PID_NAMESPACE) {
        return false;
    }
    DIR *processes = opendir("/proc");
    if (!processes) {
        return false;
    }
    const struct dirent *entry = readdir(processes);
    while (entry && !calls_itself(entry->d_name, pid)) {
        entry = readdir(processes);
    }
    bool unused = entry == NULL;
    closedir(processes);
    return unused;
}
