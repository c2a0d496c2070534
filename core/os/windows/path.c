#include "os/path.h"

#include "os/windows/wide.h"
#include "windows_path.h"

bool path_is_absolute(const char *path) {
    return windows_path_has_server(path) || (windows_path_has_drive(path) && path[2] == '/');
}

size_t path_volume_length(const char *path) {
    return windows_path_volume_length(path);
}

// `rest` as seen from `start`, which is a root or a drive. Each drive has a working folder.
static char *complete(const wchar_t *start, const char *rest) {
    wchar_t wide[PATH_SIZE] = L"";
    GetFullPathNameW(start, PATH_SIZE, wide, NULL);
    char *folder = windows_path_respell(wide_to_utf8(wide));
    bool needs_slash = *rest && *folder && folder[strlen(folder) - 1] != '/';
    char *whole = alloc_format("%s%s%s", folder, needs_slash ? "/" : "", rest);
    free(folder);
    return whole;
}

char *path_from_outside(const char *path) {
    char *spelt = windows_path_respell(alloc_string(path));
    char *whole = NULL;
    if (windows_path_has_server(spelt) && !spelt[path_volume_length(spelt)]) {
        whole = alloc_format("%s/", spelt);
    } else if (windows_path_has_drive(spelt) && !path_is_absolute(spelt)) {
        whole = complete((wchar_t[]){(wchar_t)spelt[0], L':', L'\0'}, spelt + 2);
    } else if (spelt[0] == '/' && !path_is_absolute(spelt)) {
        whole = complete(L"\\", spelt + strspn(spelt, "/"));
    } else {
        return spelt;
    }
    free(spelt);
    return whole;
}

// Returns 0 if the absolute path exists and has no link in it. `path` is left as it was.
static int check_plain(char *path) {
    int error = 0;
    char *end = path + path_volume_length(path);
    while (*end && !error) {
        end += 1 + strcspn(end + 1, "/");
        char after = *end;
        *end = '\0';
        uv_fs_t request;
        error = uv_fs_lstat(NULL, &request, path, NULL);
        if (!error && (request.statbuf.st_mode & S_IFMT) == S_IFLNK) {
            error = UV_ENOTSUP;
        }
        uv_fs_req_cleanup(&request);
        *end = after;
    }
    return error;
}

// Some volumes, such as a RAM disk or a cloud's drive, cannot name a file that they have opened.
// There a path with no link in it is only made absolute.
static int absolute_if_plain(const char *path, char **real) {
    wchar_t *given = wide_from_utf8(path);
    wchar_t wide[PATH_SIZE];
    DWORD length = given ? GetFullPathNameW(given, PATH_SIZE, wide, NULL) : 0;
    free(given);
    if (length == 0 || length >= PATH_SIZE) {
        return UV_ENAMETOOLONG;
    }
    char *full = windows_path_respell(wide_to_utf8(wide));
    size_t last = strlen(full) - 1;
    if (full[last] == '/') {
        full[last] = '\0';
    }
    int error = check_plain(full);
    if (!error) {
        *real = full[path_volume_length(full)] ? alloc_string(full) : alloc_format("%s/", full);
    }
    free(full);
    return error;
}

int path_real(const char *path, char **real) {
    uv_fs_t request;
    int error = uv_fs_realpath(NULL, &request, path, NULL);
    *real = error ? NULL : path_from_outside(request.ptr);
    uv_fs_req_cleanup(&request);
    // These are what libuv makes of the errors of such a volume.
    if (error == UV_EISDIR || error == UV_UNKNOWN || error == UV_ENOTSUP || error == UV_EINVAL) {
        return absolute_if_plain(path, real);
    }
    return error;
}
