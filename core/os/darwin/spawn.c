#include "os/posix/spawn.h"

#include <unistd.h>
#include <uv.h>

int spawn_find_self(char path[PATH_MAX]) {
    return uv_exepath(path, &(size_t){PATH_MAX});
}

short spawn_close_other_files(posix_spawn_file_actions_t *files) {
    posix_spawn_file_actions_addinherit_np(files, STDERR_FILENO);
    return POSIX_SPAWN_CLOEXEC_DEFAULT;
}
