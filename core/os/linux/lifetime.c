#include "os/lifetime.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static pid_t parent;
static unsigned grace;

static void on_parent_gone(int signal_number) {
    (void)signal_number;
    // The signal also comes from a shell's `fg`, and when only the thread that spawned us ends.
    if (getppid() != parent) {
        alarm(grace);
    }
}

// The kernel is asked for SIGCONT because it also wakes a stopped process, and the alarm ends one
// that is stuck in a loop. A healthy one has the grace to finish its writes.
void lifetime_end_with_parent(unsigned grace_seconds) {
    grace = grace_seconds;
    parent = getppid();
    struct sigaction action = {.sa_handler = on_parent_gone, .sa_flags = SA_RESTART};
    sigaction(SIGCONT, &action, NULL);
    prctl(PR_SET_PDEATHSIG, SIGCONT);
}

void lifetime_survive_broken_pipes(void) {
    (void)signal(SIGPIPE, SIG_IGN);
}

void lifetime_survive_size_limit(void) {
    (void)signal(SIGXFSZ, SIG_IGN);
}
