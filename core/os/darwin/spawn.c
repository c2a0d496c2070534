#include "os/posix/spawn.h"

#include <unistd.h>

short spawn_close_other_files(posix_spawn_file_actions_t *files) {
    posix_spawn_file_actions_addinherit_np(files, STDERR_FILENO);
    return POSIX_SPAWN_CLOEXEC_DEFAULT;
}
