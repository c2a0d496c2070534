#include "os/processes.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#include "alloc.h"

const char *processes_list(process_visitor *visit, void *context) {
    DIR *folder = access("/proc/self", F_OK) == 0 ? opendir("/proc") : NULL;
    if (!folder) {
        return "mount /proc";
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        char *end = NULL;
        long pid = strtol(entry->d_name, &end, 10);
        if (*end == '\0') {
            visit(context, (int)pid);
        }
    }
    closedir(folder);
    return NULL;
}

// Visits each piece of one of the process's files that `terminator` ends.
static void read_pieces(int pid, const char *name, char terminator, word_visitor *visit,
                        void *context) {
    char *path = alloc_format("/proc/%d/%s", pid, name);
    FILE *file = fopen(path, "re");
    free(path);
    if (!file) {
        return;
    }
    char *piece = NULL;
    size_t capacity = 0;
    ssize_t length = 0;
    while ((length = getdelim(&piece, &capacity, terminator, file)) > 0 &&
           piece[length - 1] == terminator) {
        visit(context, piece);
    }
    free(piece);
    (void)fclose(file);
}

void processes_command(int pid, word_visitor *visit, void *context) {
    read_pieces(pid, "cmdline", '\0', visit, context);
}

void processes_environment(int pid, word_visitor *visit, void *context) {
    read_pieces(pid, "environ", '\0', visit, context);
}

// The line gives the real user, and then the effective one.
static void note_user(void *user, const char *line) {
    (void)sscanf(line, "Uid: %*s %" SCNd64, (int64_t *)user);
}

bool processes_user(int pid, int64_t *user) {
    *user = -1;
    read_pieces(pid, "status", '\n', note_user, user);
    return *user >= 0;
}

char *processes_folder(int pid) {
    char folder[PATH_MAX + 1] = {0};
    char *link = alloc_format("/proc/%d/cwd", pid);
    ssize_t length = readlink(link, folder, PATH_MAX);
    free(link);
    return length < 0 ? NULL : alloc_string(folder);
}

char *processes_reach(int pid, const char *absolute) {
    return alloc_format("/proc/%d/root%s", pid, absolute);
}
