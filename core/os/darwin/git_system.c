#include "os/git_system.h"

#include <unistd.h>

// Homebrew's git comes before Apple's in a terminal. A desktop app's PATH would not show that.
const char *git_system_config(void) {
    if (access("/opt/homebrew/bin/git", X_OK) == 0) {
        return "/opt/homebrew/etc/gitconfig";
    }
    if (access("/usr/local/opt/git/bin/git", X_OK) == 0) {
        return "/usr/local/etc/gitconfig";
    }
    return "/etc/gitconfig";
}
