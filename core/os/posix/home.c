#include "os/home.h"

#include <pwd.h>

#include "alloc.h"

enum {
    ACCOUNT_SIZE = 4096
};

char *home_folder(void) {
    const char *home = getenv("HOME");
    return home ? alloc_string(home) : NULL;
}

char *home_folder_of(const char *user) {
    char strings[ACCOUNT_SIZE];
    struct passwd account;
    struct passwd *found = NULL;
    getpwnam_r(user, &account, strings, sizeof strings, &found);
    return found ? alloc_string(found->pw_dir) : NULL;
}

char *home_git_file(const char *name) {
    const char *home = getenv("HOME");
    return home ? alloc_format("%s/.config/git/%s", home, name) : NULL;
}
