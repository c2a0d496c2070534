#include "git/library.h"

#include <git2.h>
#include <uv.h>

static void initialise(void) {
    git_libgit2_init();
}

void library_start(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, initialise);
}

const char *library_error(void) {
    const git_error *error = git_error_last();
    return error ? error->message : "libgit2 gave no reason";
}
