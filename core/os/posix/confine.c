#include "os/confine.h"

#include <signal.h>
#include <stddef.h>
#include <sys/resource.h>
#include <sys/time.h>

#include "os/posix/parent.h"

static void (*tick)(void);

static void on_signal(int signal_number) {
    (void)signal_number;
    tick();
}

int confine_self(void (*on_tick)(void)) {
    tick = on_tick;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGPROF, &action, NULL);

    const struct rlimit standard_streams = {3, 3};
    const struct rlimit nothing = {0, 0};
    parent_serve_as_worker(); // First, since it may need a thread.
    setrlimit(RLIMIT_NOFILE, &standard_streams);
    setrlimit(RLIMIT_NPROC, &nothing);
    setrlimit(RLIMIT_CORE, &nothing);
    return 0; // Any process may lower its own limits.
}

static struct timeval to_timeval(int64_t ms) {
    return (struct timeval){.tv_sec = ms / 1000, .tv_usec = ms % 1000 * 1000};
}

void confine_set_timer(int64_t first_ms, int64_t interval_ms) {
    struct itimerval timer = {.it_value = to_timeval(first_ms),
                              .it_interval = to_timeval(interval_ms)};
    setitimer(ITIMER_PROF, &timer, NULL);
}

void confine_hold_interruptions(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
}
