#pragma once

#include <windows.h>

// One read or write, on a blocking or an overlapped handle. Returns the bytes moved; 0 on failure.
static inline DWORD transfer(HANDLE handle, BOOL writes, char *bytes, DWORD size) {
    OVERLAPPED overlapped = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
    DWORD moved = 0;
    BOOL done = writes ? WriteFile(handle, bytes, size, &moved, &overlapped)
                       : ReadFile(handle, bytes, size, &moved, &overlapped);
    if (!done && GetLastError() == ERROR_IO_PENDING) {
        done = GetOverlappedResult(handle, &overlapped, &moved, TRUE);
    }
    CloseHandle(overlapped.hEvent);
    return done ? moved : 0;
}
