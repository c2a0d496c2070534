#include "os/home.h"

#include <sys/stat.h>
#include <uv.h>

#include "alloc.h"
#include "os/path.h"
#include "os/windows/wide.h"
#include "windows_path.h"

// `rest` after the variable's value, or NULL if it is not set.
static char *after_variable(const char *variable, const char *rest) {
    const char *value = getenv(variable);
    if (!value) {
        return NULL;
    }
    char *joined = alloc_format("%s%s", value, rest);
    char *path = path_from_outside(joined);
    free(joined);
    return path;
}

// Takes over `path`, and returns it only if it leads to something of that type.
static char *only_if(char *path, unsigned type) {
    if (!path) {
        return NULL;
    }
    uv_fs_t request;
    int error = uv_fs_stat(NULL, &request, path, NULL);
    bool fits = !error && (request.statbuf.st_mode & S_IFMT) == type;
    uv_fs_req_cleanup(&request);
    if (!fits) {
        free(path);
        return NULL;
    }
    return path;
}

// A program that was started as another user is given this folder for a home.
static bool is_system_folder(const char *path) {
    wchar_t wide[MAX_PATH] = L"";
    GetSystemDirectoryW(wide, MAX_PATH);
    char *folder = windows_path_respell(wide_to_utf8(wide));
    bool same = _stricmp(folder, path) == 0;
    free(folder);
    return same;
}

// In a company, HOMEDRIVE may be a network drive that is out of reach.
char *home_folder(void) {
    char *home = after_variable("HOME", "");
    const char *on_drive = getenv("HOMEPATH");
    if (!home && on_drive) {
        home = only_if(after_variable("HOMEDRIVE", on_drive), S_IFDIR);
        if (home && is_system_folder(home)) {
            free(home);
            home = NULL;
        }
    }
    return home ? home : after_variable("USERPROFILE", "");
}

// Git for Windows looks up no other user.
char *home_folder_of(const char *user) {
    (void)user;
    return NULL;
}

char *home_git_file(const char *name) {
    char *below = alloc_format("/Git/%s", name);
    char *file = only_if(after_variable("APPDATA", below), S_IFREG);
    free(below);
    if (file) {
        return file;
    }
    char *home = home_folder();
    file = home ? alloc_format("%s/.config/git/%s", home, name) : NULL;
    free(home);
    return file;
}
