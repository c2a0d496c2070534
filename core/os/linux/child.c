#include "os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// Starts a process with `socket` as its standard input. Returns 0 or an errno.
typedef int spawner(pid_t *pid, int socket, char *const arguments[], char *const environment[]);

static int spawn_self(pid_t *pid, int socket, char *const arguments[], char *const environment[]) {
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
    int error = posix_spawn(pid, "/proc/self/exe", &files, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static int spawn_tool(pid_t *pid, int socket, char *const arguments[], char *const environment[]) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawn_file_actions_addchdir_np(&files, "/");
    int error = posix_spawnp(pid, arguments[0], &files, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static int start(struct child *child, spawner *spawn, char *const arguments[],
                 char *const environment[]) {
    int ends[2];
    *child = (struct child){0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
        return -errno;
    }
    pid_t pid = 0;
    int error = spawn(&pid, ends[1], arguments, environment);
    close(ends[1]);
    if (error) {
        close(ends[0]);
    } else {
        *child = (struct child){.pid = pid, .socket = ends[0]};
    }
    return -error;
}

int child_start_self(struct child *child, const char *command) {
    char *arguments[] = {"watchkeep", (char *)command, NULL};
    return start(child, spawn_self, arguments, environ);
}

int child_start_tool(struct child *child, char *const arguments[], char *const environment[]) {
    return start(child, spawn_tool, arguments, environment);
}

void child_stop(struct child *child) {
    if (child->pid) {
        kill(child->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
        close(child->socket);
        child->pid = 0;
    }
}
