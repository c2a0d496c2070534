#include "lock_token.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "table_key.h"
#include "uuid.h"

// Our UUIDs read SSSSSSSS-xxxx-8xxx-xxxx-PPPPPPPPPPPP: start time, random digits and place.
enum {
    START_DIGITS = 8,
    VERSION_AT = 14,
    PLACE_AT = 24,
    PLACE_DIGITS = 12
};

enum {
    // This machine may export the folder to another, whose live writer is given time to finish.
    PLAIN_TOKEN_GRACE_MS = 2000,
    // Fields of /proc/<pid>/stat, numbered as in proc(5).
    STATE_FIELD = 3,
    THREADS_FIELD = 20,
    START_FIELD = 22,
    LINE_SIZE = 1024
};

static const ino_t OUTERMOST_PID_NAMESPACE = 0xEFFFFFFC; // The kernel's PROC_PID_INIT_INO.

struct process {
    char start[START_DIGITS + 1];
    bool ended; // It is a zombie that its parent has yet to collect.
};

static bool read_line(const char *path, char line[LINE_SIZE]) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    bool found = fgets(line, LINE_SIZE, file) != NULL;
    (void)fclose(file);
    return found;
}

static bool read_process(pid_t pid, struct process *process) {
    char path[sizeof "/proc/-2147483648/stat"];
    char line[LINE_SIZE];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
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
    process->ended = fields[STATE_FIELD][0] == 'Z' && strcmp(fields[THREADS_FIELD], "1") == 0;
    uint32_t ticks = (uint32_t)strtoull(fields[START_FIELD], NULL, 10);
    snprintf(process->start, sizeof process->start, "%08" PRIx32, ticks);
    return true;
}

static ino_t inode_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

// False unless /proc is there and numbers processes as this one does.
static bool find_place(char place[PLACE_DIGITS + 1]) {
    char self[LINE_SIZE] = {0};
    char boot[LINE_SIZE];
    ino_t pids = inode_of("/proc/self/ns/pid");
    if (!pids || readlink("/proc/self", self, sizeof self - 1) < 0 ||
        strtol(self, NULL, 10) != getpid() || !read_line("/proc/sys/kernel/random/boot_id", boot)) {
        return false;
    }
    // A time namespace shifts the start times that its members see.
    uint64_t namespaces = (uint64_t)inode_of("/proc/self/ns/time") << 32 | pids;
    uint64_t key = table_key(namespaces, boot, strlen(boot));
    snprintf(place, PLACE_DIGITS + 1, "%012" PRIx64, key & 0xFFFFFFFFFFFFU);
    return true;
}

int lock_token_create(char token[LOCK_TOKEN_SIZE]) {
    char uuid[UUID_SIZE];
    int result = uuid_generate(uuid);
    if (result < 0) {
        return result;
    }
    uuid[VERSION_AT] = '8';
    // Otherwise the place stays random, and so is nobody's.
    char place[PLACE_DIGITS + 1];
    struct process self;
    if (find_place(place) && read_process(getpid(), &self)) {
        memcpy(uuid, self.start, START_DIGITS);
        memcpy(uuid + PLACE_AT, place, PLACE_DIGITS);
    }
    snprintf(token, LOCK_TOKEN_SIZE, "%d-%s\n", (int)getpid(), uuid);
    return 0;
}

static bool is_unused(pid_t pid) {
    return kill(pid, 0) < 0 && errno == ESRCH;
}

static bool placed_holder_has_ended(pid_t pid, const char *uuid) {
    char place[PLACE_DIGITS + 1];
    if (!find_place(place) || memcmp(uuid + PLACE_AT, place, PLACE_DIGITS) != 0) {
        return false;
    }
    struct process process;
    if (!read_process(pid, &process)) {
        return is_unused(pid);
    }
    return process.ended || memcmp(uuid, process.start, START_DIGITS) != 0;
}

static bool is_on_own_disk(const char *path) {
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
static bool is_unused_in_every_namespace(pid_t pid) {
    if (!is_unused(pid) || inode_of("/proc/self/ns/pid") != OUTERMOST_PID_NAMESPACE) {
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

bool lock_token_is_orphaned(const char *token, const char *path, int64_t age_ms) {
    char *dash = NULL;
    long pid = strtol(token, &dash, 10);
    if (pid <= 0 || pid > INT_MAX || *dash != '-') {
        return false;
    }
    const char *uuid = dash + 1;
    if (strcspn(uuid, "\n") == UUID_SIZE - 1 && uuid[VERSION_AT] == '8') {
        return placed_holder_has_ended((pid_t)pid, uuid);
    }
    // Release 1.0.0 and dsh-project-context do not say where they run.
    return llabs(age_ms) > PLAIN_TOKEN_GRACE_MS && is_on_own_disk(path) &&
           is_unused_in_every_namespace((pid_t)pid);
}
