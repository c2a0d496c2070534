#include "os/file.h"

#include "os/path.h"
#include "os/windows/last_error.h"
#include "os/windows/wide.h"

// FileRenameInfoEx and its flags, which MinGW's headers lack.
enum {
    RENAME_WITH_FLAGS = 22,
    RENAME_REPLACES = 1,
    RENAME_AS_POSIX = 2
};

enum {
    SHARED_WITH_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE
};

struct rename_request {
    DWORD flags;
    HANDLE folder;
    DWORD name_bytes;
    wchar_t name[PATH_SIZE];
};

bool file_error_may_pass(int error) {
    return error == UV_EPERM || error == UV_EBUSY || error == UV_EACCES;
}

// Windows says the same of a file that is forbidden and of one that is held.
const char *file_error_note(int error) {
    if (error == UV_EPERM) {
        return " (permission denied, or another program has it open)";
    }
    return error == UV_EBUSY ? " (another program has it open)" : "";
}

// libuv looks only at the read-only attribute, not at the access list. For a folder these rights
// are to list it and to add a file. Passing through one needs none.
int file_check_access(const char *path, int rights) {
    wchar_t *wide = wide_from_utf8(path);
    if (!wide) {
        return UV_ENOENT;
    }
    DWORD wanted = (rights & R_OK ? FILE_READ_DATA : 0) | (rights & W_OK ? FILE_WRITE_DATA : 0);
    HANDLE file = CreateFileW(wide, wanted, SHARED_WITH_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    DWORD error = GetLastError();
    free(wide);
    if (file != INVALID_HANDLE_VALUE) {
        CloseHandle(file);
        return 0;
    }
    // Sharing is looked at only once the rights have been granted.
    return error == ERROR_SHARING_VIOLATION ? 0 : uv_translate_sys_error((int)error);
}

// MoveFileEx refuses a target that anyone has open. This way takes one whose readers share it for
// deletion, as libuv's do, but only on NTFS.
static bool rename_over_readers(const wchar_t *from, const wchar_t *to) {
    struct rename_request request = {.flags = RENAME_REPLACES | RENAME_AS_POSIX};
    DWORD length = GetFullPathNameW(to, PATH_SIZE, request.name, NULL);
    if (length == 0 || length >= PATH_SIZE) {
        return false;
    }
    request.name_bytes = length * (DWORD)sizeof(wchar_t);
    HANDLE file = CreateFileW(from, DELETE, SHARED_WITH_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    bool renamed = SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)RENAME_WITH_FLAGS,
                                              &request, sizeof request);
    CloseHandle(file);
    return renamed;
}

static int move(const wchar_t *from, const wchar_t *to) {
    if (MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        return 0;
    }
    int error = last_error();
    return error == UV_EPERM && rename_over_readers(from, to) ? 0 : error;
}

// Windows calls every obstacle a denial of access. Those that waiting cannot remove get the names
// that POSIX has for them.
static int move_past_obstacle(const wchar_t *from, const wchar_t *to) {
    DWORD attributes = GetFileAttributesW(to);
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        return UV_EPERM;
    }
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) {
        return GetFileAttributesW(from) & FILE_ATTRIBUTE_DIRECTORY ? UV_ENOTEMPTY : UV_EISDIR;
    }
    if (!(attributes & FILE_ATTRIBUTE_READONLY)) {
        return UV_EPERM;
    }
    SetFileAttributesW(to, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    int error = move(from, to);
    if (error) {
        SetFileAttributesW(to, attributes);
    }
    return error;
}

int file_try_rename(const char *from, const char *to) {
    wchar_t *wide_from = wide_from_utf8(from);
    wchar_t *wide_to = wide_from_utf8(to);
    int error = wide_from && wide_to ? move(wide_from, wide_to) : UV_ENOENT;
    if (error == UV_EPERM) {
        error = move_past_obstacle(wide_from, wide_to);
    }
    free(wide_from);
    free(wide_to);
    return error;
}

// Windows documents no way to sync a folder. NTFS journals its names, and renames write through.
int file_sync_parent(const char *path) {
    (void)path;
    return 0;
}

int file_try_lock(uv_file file) {
    // A lock here also keeps readers and writers from its bytes, so it is on one that no file has.
    OVERLAPPED place = {.OffsetHigh = 0x40000000};
    if (LockFileEx(uv_get_osfhandle(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0,
                   1, 0, &place)) {
        return 0;
    }
    DWORD error = GetLastError();
    return error == ERROR_LOCK_VIOLATION ? UV_EAGAIN : uv_translate_sys_error((int)error);
}

const void *file_map(uv_file file, size_t size) {
    HANDLE mapping = CreateFileMappingW(uv_get_osfhandle(file), NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping) {
        return NULL;
    }
    const void *bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size);
    CloseHandle(mapping);
    return bytes;
}

void file_unmap(const void *bytes, size_t size) {
    (void)size;
    UnmapViewOfFile(bytes);
}

// From Windows 11 24H2 on, libuv 1.50 gives one device number for a path and another for a
// descriptor, and a host's libuv may give a third. Git for Windows does without the number too.
void file_settle_stat(uv_stat_t *info) {
    info->st_dev = 0;
}
