// A second copy of this program, whose standard input is a socket to the first.
#pragma once

#include <sys/types.h>

struct worker {
    pid_t pid; // 0 when none runs
    int socket;
};

// Runs `watchkeep <command>`. Returns 0 or a negative errno.
int worker_start(struct worker *worker, const char *command);

// Kills and reaps it, if it runs.
void worker_stop(struct worker *worker);

// For the worker itself: it dies with the thread that started it, and from here on it can open
// no file or socket.
void worker_confine(void);
