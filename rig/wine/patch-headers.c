// patch-headers COMMAND_LINE: runs it with its headers changed in memory, in two of the places that
// Microsoft's Detours changes to inject a DLL.
#include <windows.h>
#include <winternl.h>

int wmain(int count, wchar_t **arguments) {
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION program;
    if (count != 2 || !CreateProcessW(NULL, arguments[1], NULL, NULL, TRUE, CREATE_SUSPENDED, NULL,
                                      NULL, &startup, &program)) {
        return 2;
    }
    HANDLE process = program.hProcess;
    // At its start, a process's first thread has the address of the PEB in this register.
    CONTEXT registers = {.ContextFlags = CONTEXT_INTEGER};
    GetThreadContext(program.hThread, &registers);
    const PEB *block = (const PEB *)registers.Rdx;
    char *image = NULL;
    IMAGE_DOS_HEADER start = {0};
    IMAGE_NT_HEADERS headers;
    ReadProcessMemory(process, &block->Reserved3[1], &image, sizeof image, NULL);
    ReadProcessMemory(process, image, &start, sizeof start, NULL);
    char *place = image + start.e_lfanew;
    ReadProcessMemory(process, place, &headers, sizeof headers, NULL);

    headers.OptionalHeader.CheckSum = 0;
    headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].Size +=
        sizeof(IMAGE_IMPORT_DESCRIPTOR);
    DWORD protection = 0;
    if (!VirtualProtectEx(process, place, sizeof headers, PAGE_READWRITE, &protection) ||
        !WriteProcessMemory(process, place, &headers, sizeof headers, NULL)) {
        TerminateProcess(process, 2);
        return 2;
    }
    ResumeThread(program.hThread);
    WaitForSingleObject(process, INFINITE);
    return 0;
}
