#include "os/disk.h"

#include "os/path.h"
#include "os/windows/wide.h"

bool disk_is_local(const char *path) {
    // The real path shows the share behind a link or a mapped drive.
    char *real = NULL;
    if (path_real(path, &real) < 0) {
        return false;
    }
    const wchar_t top[] = {(wchar_t)real[0], L':', L'\\', L'\0'};
    bool on_drive = real[1] == ':';
    free(real);
    if (!on_drive || GetDriveTypeW(top) == DRIVE_REMOTE) {
        return false;
    }
    // A cloud's drive passes for a fixed disk, but not for one of these.
    wchar_t format[MAX_PATH + 1];
    return GetVolumeInformationW(top, NULL, 0, NULL, NULL, NULL, format, MAX_PATH + 1) &&
           (wcscmp(format, L"NTFS") == 0 || wcscmp(format, L"ReFS") == 0);
}
