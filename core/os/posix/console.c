#include "os/console.h"

bool console_is_at(FILE *stream) {
    (void)stream;
    return false;
}

bool console_write(FILE *stream, const char *text, size_t size) {
    return fwrite(text, 1, size, stream) == size;
}
