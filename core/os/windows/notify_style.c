#include "os/notify_style.h"

#include <windows.h>

struct notify_style notify_style(void) {
    // Wine's recursive watch misses the folders that exist already.
    bool is_wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
    return (struct notify_style){
        .name = "ReadDirectoryChangesW",
        .recursive = !is_wine,
        .separator = '\\',
        // As Node gives it. Without it, Wine's GetLongPathName overruns its stack on a long path.
        .prefix = "\\\\?\\",
    };
}
