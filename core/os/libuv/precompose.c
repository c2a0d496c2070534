#include "os/precompose.h"

#include <stddef.h>

char *precompose(const char *path) {
    (void)path;
    return NULL;
}
