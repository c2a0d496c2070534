// Usage: windows-pid LINUX_PID. Prints the Windows id of the process that a launcher started, which
// it knows by the variable that the launcher sets.
#include <windows.h>

#include <stdbool.h>
#include <stdio.h>
#include <tlhelp32.h>
#include <winternl.h>

// winternl.h ends the parameters at the command line. The environment is the next field.
typedef struct {
    RTL_USER_PROCESS_PARAMETERS known;
    const wchar_t *environment;
} Parameters;

static bool has_variable(HANDLE process, const wchar_t *wanted) {
    static wchar_t variables[1 << 16];
    PROCESS_BASIC_INFORMATION basics;
    PEB block;
    Parameters parameters;
    if (NtQueryInformationProcess(process, ProcessBasicInformation, &basics, sizeof basics, NULL) ||
        !ReadProcessMemory(process, basics.PebBaseAddress, &block, sizeof block, NULL) ||
        !ReadProcessMemory(process, block.ProcessParameters, &parameters, sizeof parameters, NULL))
        return false;

    MEMORY_BASIC_INFORMATION region;
    if (!VirtualQueryEx(process, parameters.environment, &region, sizeof region))
        return false;
    size_t size = (char *)region.BaseAddress + region.RegionSize - (char *)parameters.environment;
    size = min(size, sizeof variables - 2 * sizeof *variables);
    if (!ReadProcessMemory(process, parameters.environment, variables, size, NULL))
        return false;
    for (const wchar_t *variable = variables; *variable; variable += wcslen(variable) + 1) {
        if (wcscmp(variable, wanted) == 0)
            return true;
    }
    return false;
}

int wmain(int count, wchar_t **arguments) {
    if (count != 2)
        return 2;
    wchar_t wanted[64];
    swprintf(wanted, ARRAYSIZE(wanted), L"LINUX_PID=%ls", arguments[1]);

    // The oldest comes first, so a child that inherited the variable is not taken for its parent.
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W entry = {.dwSize = sizeof entry};
    for (BOOL more = Process32FirstW(all, &entry); more; more = Process32NextW(all, &entry)) {
        HANDLE process =
            OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, entry.th32ProcessID);
        if (process && has_variable(process, wanted)) {
            printf("%lu", entry.th32ProcessID);
            return 0;
        }
    }
    return 1;
}
