#include "os/posix/spawn.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

// musl has no action that closes a range. A file that opens after this listing is one of our own,
// and those close on exec.
short spawn_close_other_files(posix_spawn_file_actions_t *files) {
    DIR *open_files = opendir("/proc/self/fd");
    if (!open_files) {
        return 0;
    }
    for (const struct dirent *entry = readdir(open_files); entry; entry = readdir(open_files)) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > STDERR_FILENO) {
            posix_spawn_file_actions_addclose(files, descriptor);
        }
    }
    closedir(open_files);
    return 0;
}
