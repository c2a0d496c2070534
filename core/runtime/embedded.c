#include "runtime/embedded.h"

#include <stdlib.h>
#include <string.h>

static int compare_paths(const void *path, const void *script) {
    return strcmp(path, ((const struct embedded_script *)script)->path);
}

const struct embedded_script *embedded_find(const char *path) {
    return bsearch(path, embedded_scripts, embedded_count, sizeof *embedded_scripts, compare_paths);
}
