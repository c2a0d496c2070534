#include "os/processes.h"

#include <libproc.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include "alloc.h"
#include "os/posix/procargs.h"

const char *processes_list(process_visitor *visit, void *context) {
    // Twice the count leaves room for those that start meanwhile.
    int room = 2 * proc_listallpids(NULL, 0);
    if (room <= 0) {
        return "leave the sandbox";
    }
    pid_t *pids = alloc_zeroed((size_t)room * sizeof *pids);
    int count = proc_listallpids(pids, room * (int)sizeof *pids);
    for (int i = 0; i < count; i++) {
        visit(context, pids[i]);
    }
    free(pids);
    return count > 0 ? NULL : "leave the sandbox";
}

static void read_words(int pid, enum procargs_part part, word_visitor *visit, void *context) {
    int name[] = {CTL_KERN, KERN_PROCARGS2, pid};
    size_t size = (size_t)sysconf(_SC_ARG_MAX);
    char *block = alloc_checked(malloc(size));
    if (sysctl(name, 3, block, &size, NULL, 0) == 0) {
        procargs_visit(block, size, part, visit, context);
    }
    free(block);
}

void processes_command(int pid, word_visitor *visit, void *context) {
    read_words(pid, PROCARGS_COMMAND, visit, context);
}

void processes_environment(int pid, word_visitor *visit, void *context) {
    read_words(pid, PROCARGS_ENVIRONMENT, visit, context);
}

bool processes_user(int pid, int64_t *user) {
    struct proc_bsdshortinfo found;
    if (proc_pidinfo(pid, PROC_PIDT_SHORTBSDINFO, 0, &found, sizeof found) != sizeof found) {
        return false;
    }
    *user = found.pbsi_uid;
    return true;
}

char *processes_folder(int pid) {
    struct proc_vnodepathinfo found;
    if (proc_pidinfo(pid, PROC_PIDVNODEPATHINFO, 0, &found, sizeof found) != sizeof found) {
        return NULL;
    }
    return alloc_string(found.pvi_cdir.vip_path);
}

char *processes_reach(int pid, const char *absolute) {
    (void)pid;
    return alloc_string(absolute);
}
