#include <string.h>

#include "os/posix/spawn.h"

// This path is the running program even after an upgrade has replaced its file.
int spawn_find_self(char path[PATH_MAX]) {
    strcpy(path, "/proc/self/exe");
    return 0;
}
