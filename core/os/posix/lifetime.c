#include "os/lifetime.h"

#include <signal.h>

#include "os/posix/parent.h"

void lifetime_end_with_parent(unsigned grace_seconds) {
    parent_outlive_by(grace_seconds);
}

void lifetime_survive_broken_pipes(void) {
    (void)signal(SIGPIPE, SIG_IGN);
}

void lifetime_survive_size_limit(void) {
    (void)signal(SIGXFSZ, SIG_IGN);
}
