#include "os/git_system.h"

#include "os/path.h"
#include "os/windows/wide.h"

static char *config_file;

static bool exists(const char *folder, const char *relative) {
    char *path = alloc_format("%s/%s", folder, relative);
    uv_fs_t request;
    int error = uv_fs_access(NULL, &request, path, F_OK, NULL);
    uv_fs_req_cleanup(&request);
    free(path);
    return !error;
}

// git.exe is in the installation's cmd or bin, and in mingw64/bin.
static char *config_above(const char *folder) {
    static const char *const PLACES[] = {"../etc/gitconfig", "../../etc/gitconfig"};
    if (!path_is_absolute(folder) || !exists(folder, "git.exe")) {
        return NULL;
    }
    for (size_t i = 0; i < sizeof PLACES / sizeof *PLACES; i++) {
        if (exists(folder, PLACES[i])) {
            return alloc_format("%s/%s", folder, PLACES[i]);
        }
    }
    return NULL;
}

static char *search_path(void) {
    char *found = NULL;
    for (const char *rest = getenv("PATH"); rest && *rest && !found;) {
        size_t length = strcspn(rest, ";\"");
        char *entry = alloc_format("%.*s", (int)length, rest);
        char *folder = path_from_outside(entry);
        found = config_above(folder);
        free(folder);
        free(entry);
        rest += length + (rest[length] != '\0');
    }
    return found;
}

// The installer can be told to leave PATH alone.
static char *ask_registry(HKEY hive) {
    wchar_t wide[PATH_SIZE];
    DWORD size = sizeof wide;
    if (RegGetValueW(hive, L"SOFTWARE\\GitForWindows", L"InstallPath", RRF_RT_REG_SZ, NULL, wide,
                     &size) != ERROR_SUCCESS) {
        return NULL;
    }
    char *given = wide_to_utf8(wide);
    char *folder = path_from_outside(given);
    char *file = alloc_format("%s/etc/gitconfig", folder);
    free(folder);
    free(given);
    return file;
}

static void find_config(void) {
    config_file = search_path();
    if (!config_file) {
        config_file = ask_registry(HKEY_CURRENT_USER);
    }
    if (!config_file) {
        config_file = ask_registry(HKEY_LOCAL_MACHINE);
    }
}

const char *git_system_config(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, find_config);
    return config_file;
}
