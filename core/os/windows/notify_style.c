#include "os/notify_style.h"

#include <windows.h>

struct notify_style notify_style(void) {
    // Wine's recursive watch misses the folders that exist already, and its GetLongPathName, which
    // libuv calls, overruns its stack on a long path.
    bool is_wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
    return (struct notify_style){
        .name = "ReadDirectoryChangesW",
        .recursive = !is_wine,
        .separator = '\\',
        .longest_folder = is_wine ? MAX_PATH : 0,
    };
}
