#include "os/notify_style.h"

// Only a build of macOS's layers uses libuv's events here.
struct notify_style notify_style(void) {
    return (struct notify_style){.name = "libuv", .separator = '/', .prefix = ""};
}
