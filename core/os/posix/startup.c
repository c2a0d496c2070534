#include "os/startup.h"

#include <fcntl.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-non-const-parameter): Windows replaces both.
void startup_prepare(int *argc, char ***argv) {
    (void)argc, (void)argv;
    // Opened the wrong way round, so that it fails as a closed stream does.
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0) {
            (void)open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}
