#include "os/git_system.h"

const char *git_system_config(void) {
    return "/etc/gitconfig";
}
