#include "runtime/embedded.h"

#include <string.h>

const struct embedded_script *embedded_find(const char *path) {
    for (const struct embedded_script *script = embedded_scripts; script->path; script++) {
        if (strcmp(script->path, path) == 0) {
            return script;
        }
    }
    return NULL;
}
