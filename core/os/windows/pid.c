#include "os/pid.h"

#include <uv.h>

#include "table_key.h"

// A start is a date here, so a realm can outlast a boot: it is one installation under one name.
// A container and a renamed clone each have a name of their own.
bool pid_realm(uint64_t *realm) {
    char installation[64];
    char name[256];
    DWORD installation_size = sizeof installation;
    DWORD name_size = sizeof name;
    if (RegGetValueA(HKEY_LOCAL_MACHINE, "SOFTWARE\\Microsoft\\Cryptography", "MachineGuid",
                     RRF_RT_REG_SZ, NULL, installation, &installation_size) != ERROR_SUCCESS ||
        !GetComputerNameExA(ComputerNamePhysicalDnsHostname, name, &name_size)) {
        return false;
    }
    *realm = table_key(table_key(0, name, name_size), installation, installation_size);
    return true;
}

bool pid_find_holder(int pid, struct pid_holder *holder) {
    HANDLE process =
        OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)pid);
    if (!process) {
        return false;
    }
    FILETIME birth;
    FILETIME unused;
    bool found = GetProcessTimes(process, &birth, &unused, &unused, &unused);
    if (found) {
        holder->start = birth.dwLowDateTime ^ birth.dwHighDateTime;
        holder->ended = WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
    }
    CloseHandle(process);
    return found;
}

bool pid_is_unused(int pid) {
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)pid);
    if (process) {
        CloseHandle(process);
        return false;
    }
    return GetLastError() == ERROR_INVALID_PARAMETER;
}

// The processes of WSL and of containers write to our disks, and none of them can be seen.
bool pid_is_unused_everywhere(int pid) {
    (void)pid;
    return false;
}
