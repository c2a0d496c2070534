#include "os/notify_style.h"

struct notify_style notify_style(void) {
    return (struct notify_style){.name = "FSEvents",
                                 .recursive = true,
                                 .merges_into_folders = true,
                                 .separator = '/',
                                 .prefix = ""};
}
