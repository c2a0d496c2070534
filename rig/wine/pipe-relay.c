// pipe-relay NAME: joins standard input and output to a named pipe, which a Linux program cannot
// open. It says "+" once it is connected, and ends when either side does.
#include <windows.h>

#include "transfer.h"

static HANDLE server;

// Returns TRUE at the end of `from`, and FALSE if `to` has gone.
static BOOL copy(HANDLE from, HANDLE to) {
    char bytes[65536];
    for (DWORD size; (size = transfer(from, FALSE, bytes, sizeof bytes));) {
        for (DWORD done = 0, sent; done < size; done += sent) {
            if (!(sent = transfer(to, TRUE, bytes + done, size - done))) {
                return FALSE;
            }
        }
    }
    return TRUE;
}

static DWORD WINAPI send_input(void *unused) {
    (void)unused;
    if (copy(GetStdHandle(STD_INPUT_HANDLE), server)) {
        TerminateProcess(GetCurrentProcess(), 0);
    }
    return 0;
}

int wmain(int count, wchar_t **arguments) {
    if (count != 2) {
        return 2;
    }
    do {
        server = CreateFileW(arguments[1], GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                             FILE_FLAG_OVERLAPPED, NULL);
    } while (server == INVALID_HANDLE_VALUE && GetLastError() == ERROR_PIPE_BUSY &&
             WaitNamedPipeW(arguments[1], NMPWAIT_WAIT_FOREVER));
    if (server == INVALID_HANDLE_VALUE) {
        return 1;
    }
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    transfer(output, TRUE, "+", 1);
    CreateThread(NULL, 0, send_input, NULL, 0, NULL);
    copy(server, output);
    return 0;
}
