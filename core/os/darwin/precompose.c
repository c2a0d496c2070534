#include "os/precompose.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80) {
        text++;
    }
    return *text == '\0';
}

char *precompose(const char *path) {
    char *composed = is_ascii(path) ? NULL : (char *)utf8proc_NFC((const utf8proc_uint8_t *)path);
    if (composed && strcmp(composed, path) == 0) {
        free(composed);
        return NULL;
    }
    return composed;
}
