#include "os/posix/parent.h"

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
void parent_outlive_by(unsigned grace_seconds) {
    grace = grace_seconds;
    parent = getppid();
    struct sigaction action = {.sa_handler = on_parent_gone, .sa_flags = SA_RESTART};
    sigaction(SIGCONT, &action, NULL);
    prctl(PR_SET_PDEATHSIG, SIGCONT);
}

void parent_serve_as_worker(void) {
    prctl(PR_SET_NAME, "watchkeep-work");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}
