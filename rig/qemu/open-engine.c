// Preloaded into qemu, which is told to run the launcher script and here gets the engine instead.
// So /proc/self/exe is the script, and the engine can start itself without binfmt_misc.
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    return openat(AT_FDCWD, strcmp(path, LAUNCHER) == 0 ? ENGINE : path, flags, mode);
}
