// libuv gives each loop an io_uring, only to batch its calls of epoll_ctl, and has no switch for
// that. Making the ring takes a short command longer than all those calls, so it is refused, as in
// most containers. The linker's --wrap sends every call of syscall here.
#include <errno.h>
#include <sys/syscall.h>

long __real_syscall(long number, ...);

long __wrap_syscall(long number, long a, long b, long c, long d, long e, long f) {
    if (number == SYS_io_uring_setup) {
        errno = ENOSYS;
        return -1;
    }
    return __real_syscall(number, a, b, c, d, e, f);
}
