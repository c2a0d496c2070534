// Lets ThreadSanitizer see libuv close a descriptor. The system's libuv does that with a raw system
// call, so the next thread to be given the same number would be reported as racing with the last.
#include <dlfcn.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_ARGUMENTS = 6
};

static long (*real_syscall)(long number, ...);

__attribute__((constructor)) static void find_real_syscall(void) {
    real_syscall = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
}

long syscall(long number, ...) {
    long words[MOST_ARGUMENTS];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
        words[i] = va_arg(arguments, long);
    }
    va_end(arguments);
    if (number == SYS_close) {
        return close((int)words[0]);
    }
    if (!real_syscall) {
        find_real_syscall(); // A library's constructor has come before ours.
    }
    return real_syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
