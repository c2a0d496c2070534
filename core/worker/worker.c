#include "worker/worker.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn_self(pid_t *pid, const char *command, int socket) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    // A group of its own keeps the terminal's Ctrl-C from it. Its deadline is a signal, so none
    // may be blocked.
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    // This path is the running program even after an upgrade has replaced its file.
    char *arguments[] = {"watchkeep", (char *)command, NULL};
    int error = posix_spawn(pid, "/proc/self/exe", &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return -error;
}

int worker_start(struct worker *worker, const char *command) {
    int ends[2];
    *worker = (struct worker){0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
        return -errno;
    }
    pid_t pid = 0;
    int error = spawn_self(&pid, command, ends[1]);
    close(ends[1]);
    if (error) {
        close(ends[0]);
    } else {
        *worker = (struct worker){.pid = pid, .socket = ends[0]};
    }
    return error;
}

void worker_stop(struct worker *worker) {
    if (worker->pid) {
        kill(worker->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(worker->pid, NULL, 0));
        close(worker->socket);
        worker->pid = 0;
    }
}

void worker_confine(void) {
    const struct rlimit standard_streams = {3, 3};
    const struct rlimit nothing = {0, 0};
    prctl(PR_SET_NAME, "watchkeep-work");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_NOFILE, &standard_streams);
    setrlimit(RLIMIT_NPROC, &nothing);
    setrlimit(RLIMIT_CORE, &nothing);
}
