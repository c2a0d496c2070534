#include "os/startup.h"

// NOLINTNEXTLINE(readability-non-const-parameter): Windows replaces both.
void startup_prepare(int *argc, char ***argv) {
    (void)argc, (void)argv;
}
