#include "os/notify_cookie.h"

#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "alloc.h"

// Best first. The memory folder changes at every step anyway, and dev servers leave .git alone.
static const char *const PLACES[] = {".agents/memory", ".git", ""};

static char *join(const char *folder, const char *name) {
    bool needs_slash = *name && folder[strlen(folder) - 1] != '/';
    return alloc_format("%s%s%s", folder, needs_slash ? "/" : "", name);
}

static bool is_folder_on(const char *path, uint64_t device) {
    uv_fs_t request;
    bool is_so = uv_fs_lstat(NULL, &request, path, NULL) == 0 && S_ISDIR(request.statbuf.st_mode) &&
                 request.statbuf.st_dev == device;
    uv_fs_req_cleanup(&request);
    return is_so;
}

// The root's watch does not reach behind a link or into another volume.
static bool is_within_reach(const char *root, char *folder) {
    uv_fs_t top;
    bool reached = uv_fs_lstat(NULL, &top, root, NULL) == 0;
    char *slash = folder + strlen(root);
    while (reached && (slash = strchr(slash + 1, '/'))) {
        *slash = '\0';
        reached = is_folder_on(folder, top.statbuf.st_dev);
        *slash = '/';
    }
    reached = reached && is_folder_on(folder, top.statbuf.st_dev);
    uv_fs_req_cleanup(&top);
    return reached;
}

static bool is_writable(const char *folder) {
    uv_fs_t request;
    int error = uv_fs_access(NULL, &request, folder, W_OK, NULL);
    uv_fs_req_cleanup(&request);
    return !error;
}

char *cookie_folder(const char *root) {
    for (const char *const *place = PLACES; **place; place++) {
        char *folder = join(root, *place);
        if (is_within_reach(root, folder) && is_writable(folder)) {
            return folder;
        }
        free(folder);
    }
    return alloc_string(root);
}

static bool remove_cookie(const char *path) {
    uv_fs_t request;
    int error = uv_fs_rmdir(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
    return !error;
}

bool cookie_drop(const char *folder, const char *name, bool *littered) {
    char *path = join(folder, name);
    uv_fs_t request;
    int error = uv_fs_mkdir(NULL, &request, path, 0700, NULL);
    uv_fs_req_cleanup(&request);
    if (!error && !remove_cookie(path)) {
        *littered = true;
    }
    free(path);
    return !error;
}

static void sweep_folder(const char *folder) {
    uv_fs_t listing;
    uv_dirent_t entry;
    uv_fs_scandir(NULL, &listing, folder, 0, NULL);
    while (uv_fs_scandir_next(&listing, &entry) == 0) {
        if (cookie_is_named(entry.name)) {
            char *path = join(folder, entry.name);
            remove_cookie(path);
            free(path);
        }
    }
    uv_fs_req_cleanup(&listing);
}

void cookie_sweep(const char *root) {
    for (size_t i = 0; i < sizeof PLACES / sizeof *PLACES; i++) {
        char *folder = join(root, PLACES[i]);
        if (!*PLACES[i] || is_within_reach(root, folder)) {
            sweep_folder(folder);
        }
        free(folder);
    }
}
