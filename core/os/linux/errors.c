#include "os/errors.h"

#include <string.h>

const char *error_name(int error) {
    return strerrorname_np(-error);
}

const char *error_description(int error) {
    return strerrordesc_np(-error);
}
