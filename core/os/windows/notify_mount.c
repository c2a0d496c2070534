#include "os/notify_mount.h"

#include <windows.h>

// A volume that is mounted in a folder counts as a link, and is not entered, so the drive decides.
bool notify_mount_is_shared(const char *folder) {
    const wchar_t drive[] = {(wchar_t)folder[0], L':', L'\\', L'\0'};
    return folder[0] == '/' || GetDriveTypeW(drive) == DRIVE_REMOTE;
}
