// A program can be run only by its path, and after an upgrade another release lies there.
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

#include "os/posix/spawn.h"

static char program[PATH_MAX];
static struct stat at_start;

__attribute__((constructor)) static void note_program(void) {
    if (uv_exepath(program, &(size_t){sizeof program}) == 0) {
        stat(program, &at_start);
    }
}

int spawn_find_self(char path[PATH_MAX]) {
    struct stat now;
    if (stat(program, &now) < 0 || now.st_dev != at_start.st_dev || now.st_ino != at_start.st_ino) {
        return UV_EFTYPE;
    }
    memcpy(path, program, sizeof program);
    return 0;
}
