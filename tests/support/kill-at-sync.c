// Preloaded, it kills the process just before sync number KILL_AT_SYNC, counted over all threads.
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int fd) {
    static atomic_long count;
    const char *fatal = getenv("KILL_AT_SYNC");
    if (fatal && ++count == strtol(fatal, NULL, 10)) {
        raise(SIGKILL);
    }
    return (int)syscall(SYS_fsync, fd);
}
