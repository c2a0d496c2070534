#include "os/lifetime.h"

#include <stdbool.h>
#include <stdlib.h>
#include <uv.h>

static DWORD grace_ms;

static FILETIME birth_of(HANDLE process) {
    FILETIME birth = {0};
    FILETIME unused;
    GetProcessTimes(process, &birth, &unused, &unused, &unused);
    return birth;
}

// A thread of its own ends the process even if the loop is stuck.
static DWORD WINAPI outlive(void *parent) {
    if (WaitForSingleObject(parent, INFINITE) == WAIT_OBJECT_0) {
        Sleep(grace_ms);
        TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
    }
    return 0;
}

void lifetime_end_with_parent(unsigned grace_seconds) {
    grace_ms = grace_seconds * 1000;
    HANDLE parent =
        OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)uv_os_getppid());
    if (!parent) {
        return;
    }
    // If the parent has ended already, a younger process may have its number.
    FILETIME theirs = birth_of(parent);
    FILETIME ours = birth_of(GetCurrentProcess());
    HANDLE thread = NULL;
    if (CompareFileTime(&theirs, &ours) <= 0) {
        thread = CreateThread(NULL, 0, outlive, parent, 0, NULL);
    }
    CloseHandle(thread ? thread : parent);
}

// On Windows a write that fails never ends the process, so there is nothing to ask for.
void lifetime_survive_broken_pipes(void) {}

void lifetime_survive_size_limit(void) {}
