#include "os/disk.h"

#include "os/path.h"
#include "os/windows/wide.h"

// A cloud's drive passes for a fixed disk, but not for one of these. The path itself is asked,
// since another volume may be mounted on a folder above it.
static bool has_native_format(const char *path) {
    wchar_t *wide = alloc_checked(wide_from_utf8(path));
    HANDLE file = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    free(wide);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    wchar_t format[MAX_PATH + 1];
    bool known =
        GetVolumeInformationByHandleW(file, NULL, 0, NULL, NULL, NULL, format, MAX_PATH + 1);
    CloseHandle(file);
    return known && (wcscmp(format, L"NTFS") == 0 || wcscmp(format, L"ReFS") == 0);
}

bool disk_is_local(const char *path) {
    // The real path shows the share behind a link or a mapped drive.
    char *real = NULL;
    if (path_real(path, &real) < 0) {
        return false;
    }
    const wchar_t top[] = {(wchar_t)real[0], L':', L'\\', L'\0'};
    bool local = real[1] == ':' && GetDriveTypeW(top) != DRIVE_REMOTE && has_native_format(real);
    free(real);
    return local;
}
