// stdio-host KIND COMMAND_LINE: runs a program on a kind of standard streams that a Linux parent
// cannot give it, joins those to its own, and exits as the program does. The kinds:
//   blocking    two anonymous pipes, as cmd.exe and Python make
//   overlapped  two overlapped named pipes
//   socket      one TCP socket on loopback, for both
//   endless     like blocking, but the program inherits a way to write its input, which never ends
#include <winsock2.h>

#include <stdio.h>
#include <windows.h>

#include "transfer.h"

static SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
static HANDLE to_program, from_program;
static BOOL is_socket;

// The rig links no library but ntdll.
#define WINSOCK(name) ((__typeof__(&name))(void *)GetProcAddress(LoadLibraryA("ws2_32"), #name))

static DWORD transfer_any(HANDLE handle, BOOL writes, char *bytes, DWORD size) {
    if (is_socket && handle == to_program) {
        int n = writes ? WINSOCK(send)((SOCKET)handle, bytes, size, 0)
                       : WINSOCK(recv)((SOCKET)handle, bytes, size, 0);
        return n < 0 ? 0 : n;
    }
    return transfer(handle, writes, bytes, size);
}

static void copy(HANDLE from, HANDLE to) {
    char bytes[65536];
    for (DWORD size; (size = transfer_any(from, FALSE, bytes, sizeof bytes));) {
        for (DWORD done = 0, sent = 1; done < size && sent; done += sent) {
            sent = transfer_any(to, TRUE, bytes + done, size - done);
        }
    }
}

static DWORD WINAPI send_input(void *unused) {
    (void)unused;
    copy(GetStdHandle(STD_INPUT_HANDLE), to_program);
    return is_socket ? WINSOCK(shutdown)((SOCKET)to_program, SD_SEND) : CloseHandle(to_program);
}

static HANDLE open_overlapped(const char *role, HANDLE *ours) {
    char name[64];
    sprintf(name, "\\\\.\\pipe\\stdio-host-%lu-%s", GetCurrentProcessId(), role);
    *ours = CreateNamedPipeA(name, PIPE_ACCESS_DUPLEX, 0, 1, 4096, 4096, 0, NULL);
    return CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING,
                       FILE_FLAG_OVERLAPPED, NULL);
}

static HANDLE open_socket(HANDLE *ours) {
    WINSOCK(WSAStartup)(MAKEWORD(2, 2), &(WSADATA){0});
    struct sockaddr_in loopback = {.sin_family = AF_INET, .sin_addr.S_un.S_un_b = {127, 0, 0, 1}};
    struct sockaddr *address = (struct sockaddr *)&loopback;
    int size = sizeof loopback;
    SOCKET listener = WINSOCK(socket)(AF_INET, SOCK_STREAM, 0);
    SOCKET theirs = WINSOCK(socket)(AF_INET, SOCK_STREAM, 0);
    if (WINSOCK(bind)(listener, address, size) || WINSOCK(listen)(listener, 1) ||
        WINSOCK(getsockname)(listener, address, &size) || WINSOCK(connect)(theirs, address, size)) {
        ExitProcess(3);
    }
    *ours = (HANDLE)WINSOCK(accept)(listener, NULL, NULL);
    WINSOCK(closesocket)(listener);
    return (HANDLE)theirs;
}

int wmain(int count, wchar_t **arguments) {
    if (count != 3) {
        return 2;
    }
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    is_socket = wcscmp(arguments[1], L"socket") == 0;
    if (is_socket) {
        startup.hStdInput = startup.hStdOutput = open_socket(&to_program);
        from_program = to_program;
    } else if (wcscmp(arguments[1], L"overlapped") == 0) {
        startup.hStdInput = open_overlapped("input", &to_program);
        startup.hStdOutput = open_overlapped("output", &from_program);
    } else {
        CreatePipe(&startup.hStdInput, &to_program, &inherited, 0);
        CreatePipe(&from_program, &startup.hStdOutput, &inherited, 0);
    }
    SetHandleInformation(to_program, HANDLE_FLAG_INHERIT, wcscmp(arguments[1], L"endless") == 0);
    SetHandleInformation(from_program, HANDLE_FLAG_INHERIT, 0);

    PROCESS_INFORMATION program;
    if (!CreateProcessW(NULL, arguments[2], NULL, NULL, TRUE, 0, NULL, NULL, &startup, &program)) {
        return 3;
    }
    CloseHandle(startup.hStdInput);
    if (!is_socket) {
        CloseHandle(startup.hStdOutput);
    }
    CreateThread(NULL, 0, send_input, NULL, 0, NULL);
    copy(from_program, GetStdHandle(STD_OUTPUT_HANDLE));
    DWORD code = 1;
    WaitForSingleObject(program.hProcess, INFINITE);
    GetExitCodeProcess(program.hProcess, &code);
    return (int)code;
}
