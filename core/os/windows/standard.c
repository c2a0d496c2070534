#include "os/standard.h"

#include <stdbool.h>
#include <uv.h>

#include "os/console.h"

enum {
    CTRL_Z = 26,
    TYPED_UNITS = 4096,
    LARGEST_TRANSFER = 1 << 20
};

static SOCKET socket_written = INVALID_SOCKET;

// A console gives UTF-8 only by way of UTF-16. Ctrl-Z at the start of a line ends the input.
static size_t read_console(HANDLE console, char *buffer, size_t size) {
    wchar_t typed[TYPED_UNITS + 1];
    DWORD count = 0;
    if (!ReadConsoleW(console, typed, TYPED_UNITS, &count, NULL) || !count || typed[0] == CTRL_Z) {
        return 0;
    }
    DWORD more = 0;
    if (IS_HIGH_SURROGATE(typed[count - 1])) {
        ReadConsoleW(console, typed + count, 1, &more, NULL);
    }
    return (size_t)WideCharToMultiByte(CP_UTF8, 0, typed, (int)(count + more), buffer, (int)size,
                                       NULL, NULL);
}

static bool is_socket(HANDLE handle) {
    int type = 0;
    return getsockopt((SOCKET)handle, SOL_SOCKET, SO_TYPE, (char *)&type, &(int){sizeof type}) == 0;
}

// Whoever gave us the socket may have made it non-blocking.
static DWORD transfer_on_socket(SOCKET socket, bool writes, char *bytes, int size) {
    WSAPOLLFD ready = {.fd = socket, .events = writes ? POLLWRNORM : POLLRDNORM};
    if (writes) {
        socket_written = socket;
    }
    int moved = 0;
    do {
        moved = writes ? send(socket, bytes, size, 0) : recv(socket, bytes, size, 0);
    } while (moved < 0 && WSAGetLastError() == WSAEWOULDBLOCK && WSAPoll(&ready, 1, -1) > 0);
    return moved < 0 ? 0 : (DWORD)moved;
}

// Reads or writes once. Returns the number of bytes, which is 0 on failure.
static DWORD transfer(HANDLE handle, bool writes, void *bytes, size_t size) {
    DWORD wanted = size < LARGEST_TRANSFER ? (DWORD)size : LARGEST_TRANSFER;
    if (is_socket(handle)) {
        return transfer_on_socket((SOCKET)handle, writes, bytes, (int)wanted);
    }
    // A pipe may be overlapped. The event's low bit keeps the transfer from the completion port of
    // the pipe's owner. For a file, this structure would also say where to start.
    HANDLE event = CreateEventW(NULL, TRUE, FALSE, NULL);
    OVERLAPPED own = {.hEvent = (HANDLE)((uintptr_t)event | 1)};
    OVERLAPPED *overlapped = GetFileType(handle) == FILE_TYPE_PIPE ? &own : NULL;
    DWORD moved = 0;
    BOOL done = writes ? WriteFile(handle, bytes, wanted, &moved, overlapped)
                       : ReadFile(handle, bytes, wanted, &moved, overlapped);
    if (!done && overlapped && GetLastError() == ERROR_IO_PENDING) {
        done = GetOverlappedResult(handle, overlapped, &moved, TRUE);
    }
    CloseHandle(event);
    return done ? moved : 0;
}

size_t standard_read(char *buffer, size_t size) {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD mode = 0;
    if (GetConsoleMode(input, &mode)) {
        return read_console(input, buffer, size);
    }
    return transfer(input, false, buffer, size);
}

// A socket that is still open when its process ends is reset, and loses what it had yet to send.
__attribute__((destructor)) static void close_socket(void) {
    if (socket_written != INVALID_SOCKET) {
        closesocket(socket_written);
    }
}

void standard_write(const char *data, size_t size) {
    if (console_is_at(stdout)) {
        console_write(stdout, data, size);
        return;
    }
    DWORD sent = 1;
    for (size_t done = 0; done < size && sent; done += sent) {
        sent = transfer(GetStdHandle(STD_OUTPUT_HANDLE), true, (char *)data + done, size - done);
    }
}
