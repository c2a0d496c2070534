// POSIX sends no word of a parent's end, so a thread looks. It runs while the others are stuck, but
// not while the whole process is stopped.
#include "os/posix/parent.h"

#include <signal.h>
#include <unistd.h>
#include <uv.h>

enum {
    LOOK_EVERY_MS = 500
};

static pid_t parent;
static unsigned grace;

static void end_after_parent(void *unused) {
    (void)unused;
    while (getppid() == parent) {
        uv_sleep(LOOK_EVERY_MS);
    }
    uv_sleep(grace * 1000);
    kill(getpid(), SIGKILL);
}

void parent_outlive_by(unsigned grace_seconds) {
    grace = grace_seconds;
    parent = getppid();

    // The thread must take no signal: a worker's timer has to interrupt the script.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    uv_thread_t thread;
    if (uv_thread_create(&thread, end_after_parent, NULL) == 0) {
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void parent_serve_as_worker(void) {
    parent_outlive_by(0);
}
