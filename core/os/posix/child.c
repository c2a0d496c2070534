#include "os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include "alloc.h"
#include "os/posix/spawn.h"
#include "os/posix/stream.h"

// Starts a process with `socket` as its standard input. Returns 0 or a libuv error.
typedef int spawner(pid_t *pid, int socket, const char *program, char *const arguments[],
                    char *const environment[]);

static int spawn_self(pid_t *pid, int socket, const char *program, char *const arguments[],
                      char *const environment[]) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    short flags = spawn_close_other_files(&files);

    // A group of its own keeps the terminal's Ctrl-C from it. Its deadline is a signal, so none
    // may be blocked.
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, flags | POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    int error = posix_spawn(pid, program, &files, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return uv_translate_sys_error(error);
}

static int spawn_tool(pid_t *pid, int socket, const char *program, char *const arguments[],
                      char *const environment[]) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addchdir_np(&files, "/");

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, spawn_close_other_files(&files));

    int error = posix_spawn(pid, program, &files, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return uv_translate_sys_error(error);
}

static int start(struct child *child, spawner *spawn, const char *program, char *const arguments[],
                 char *const environment[]) {
    int ends[2];
    // On macOS a send blocks in spite of MSG_DONTWAIT, unless the socket itself does not.
    int error = uv_socketpair(SOCK_STREAM, 0, ends, UV_NONBLOCK_PIPE, 0);
    if (error) {
        return error;
    }
    pid_t pid = 0;
    error = spawn(&pid, ends[1], program, arguments, environment);
    close(ends[1]);
    if (error) {
        close(ends[0]);
    } else {
        *child = (struct child){.pid = pid, .stream = alloc_zeroed(sizeof(struct stream))};
        child->stream->socket = ends[0];
    }
    return error;
}

int child_start_self(struct child *child, const char *command) {
    // NOLINTNEXTLINE(readability-redundant-declaration): no header of macOS declares it.
    extern char **environ;
    char *arguments[] = {"watchkeep", (char *)command, NULL};
    char program[PATH_MAX];
    *child = (struct child){0};
    int error = spawn_find_self(program);
    return error ? error : start(child, spawn_self, program, arguments, environ);
}

// posix_spawnp would search our own PATH. The caller frees the result, which may be NULL.
static char *find_tool(const char *search_path, const char *name) {
    while (*search_path) {
        size_t length = strcspn(search_path, ":");
        char *program = alloc_format("%.*s/%s", (int)length, search_path, name);
        struct stat found;
        if (*search_path == '/' && stat(program, &found) == 0 && S_ISREG(found.st_mode) &&
            access(program, X_OK) == 0) {
            return program;
        }
        free(program);
        search_path += length + (search_path[length] != '\0');
    }
    return NULL;
}

int child_start_tool(struct child *child, const char *search_path, char *const arguments[],
                     char *const environment[]) {
    *child = (struct child){0};
    char *program = find_tool(search_path, arguments[0]);
    int error = program ? start(child, spawn_tool, program, arguments, environment) : UV_ENOENT;
    free(program);
    return error;
}

int child_start_detached(const char *program, char *const arguments[], char *const environment[],
                         int log) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, log, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addchdir_np(&files, "/");
    short flags = spawn_close_other_files(&files);

    posix_spawnattr_t attributes;
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, flags | POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);

    pid_t pid = 0;
    int error = posix_spawn(&pid, program, &files, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error ? uv_translate_sys_error(error) : pid;
}

void child_stop(struct child *child) {
    if (child->pid) {
        kill(child->pid, SIGKILL);
        while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR) {
        }
        close(child->stream->socket);
        free(child->stream);
        child->pid = 0;
    }
}
