// bench-spawn PEER PROGRAM [ARGUMENT…]: times short programs with no shell and little else added.
// Each line of input goes to a run of PROGRAM and then to one of PEER. For each line it prints the
// milliseconds of both, and how many bytes PROGRAM printed.
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

struct run {
    double ms;
    size_t printed;
};

static void require(int holds, const char *problem) {
    if (!holds) {
        (void)fprintf(stderr, "bench-spawn: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

// Returns the end to read it from.
static int pipe_holding(const char *input) {
    int ends[2];
    require(pipe(ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0, "cannot make a pipe");
    size_t size = strlen(input);
    require(write(ends[1], input, size) == (ssize_t)size, "a line does not fit in a pipe");
    close(ends[1]);
    return ends[0];
}

static struct run time_run(char **command, const char *input) {
    int in = pipe_holding(input);
    int out[2];
    require(pipe(out) == 0, "cannot make a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);

    struct run run = {0};
    double start = now_ms();
    pid_t pid;
    require(posix_spawn(&pid, command[0], &actions, NULL, command, environ) == 0, "cannot spawn");
    close(out[1]);
    char chunk[BUFSIZ];
    ssize_t size;
    while ((size = read(out[0], chunk, sizeof chunk)) > 0) {
        run.printed += (size_t)size;
    }
    int status;
    require(waitpid(pid, &status, 0) == pid && status == 0, "a program failed");
    run.ms = now_ms() - start;

    posix_spawn_file_actions_destroy(&actions);
    close(in);
    close(out[0]);
    return run;
}

int main(int argc, char **argv) {
    require(argc >= 3, "name a peer and a program");
    char *peer[] = {argv[1], NULL};
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        struct run own = time_run(argv + 2, line);
        printf("%f %f %zu\n", own.ms, time_run(peer, line).ms, own.printed);
    }
    free(line);
    return EXIT_SUCCESS;
}
