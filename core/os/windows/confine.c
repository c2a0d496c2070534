// The job object of os/windows/child.c does most of the holding in. Windows has no signals, so a
// second thread keeps the time, and suspends the script's thread for each tick.
#include "os/confine.h"

#include <uv.h>

#include "alloc.h"
#include "os/windows/last_error.h"

static void (*tick)(void);
static HANDLE script_thread;
static HANDLE timer_changed;

// Held for a whole tick, and for the two below. Its holder can take it again.
static CRITICAL_SECTION timer;
static int64_t due_ms; // In processor time. 0 while the timer is stopped.
static int64_t every_ms;

static int64_t to_ms(FILETIME time) {
    return (int64_t)(((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 10000);
}

static int64_t processor_ms(void) {
    FILETIME unused;
    FILETIME kernel = {0};
    FILETIME user = {0};
    GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
    return to_ms(kernel) + to_ms(user);
}

static void interrupt(void) {
    // Suspending only asks. Reading the registers waits until the thread has stopped.
    CONTEXT registers = {.ContextFlags = CONTEXT_CONTROL};
    SuspendThread(script_thread);
    GetThreadContext(script_thread, &registers);
    tick();
    ResumeThread(script_thread);
}

// Returns how long the next tick is away at least: one thread uses time no faster than the clock.
static DWORD tick_if_due(void) {
    if (!due_ms) {
        return INFINITE;
    }
    int64_t left_ms = due_ms - processor_ms();
    if (left_ms > 0) {
        return (DWORD)left_ms;
    }
    interrupt();
    due_ms = processor_ms() + every_ms;
    return (DWORD)every_ms;
}

static DWORD WINAPI keep_time(void *unused) {
    (void)unused;
    DWORD pause_ms = INFINITE;
    while (WaitForSingleObject(timer_changed, pause_ms) != WAIT_FAILED) {
        EnterCriticalSection(&timer);
        pause_ms = tick_if_due();
        LeaveCriticalSection(&timer);
    }
    return 0;
}

// At low integrity a process cannot write to the user's files, registry or processes. The handles
// that it has keep working.
static int lower_rights(void) {
    HANDLE token = NULL;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_DEFAULT, &token)) {
        return last_error();
    }
    SID low = {.Revision = SID_REVISION,
               .SubAuthorityCount = 1,
               .IdentifierAuthority = {SECURITY_MANDATORY_LABEL_AUTHORITY},
               .SubAuthority = {SECURITY_MANDATORY_LOW_RID}};
    TOKEN_MANDATORY_LABEL label = {.Label = {.Sid = &low, .Attributes = SE_GROUP_INTEGRITY}};
    int error = 0;
    if (!SetTokenInformation(token, TokenIntegrityLevel, &label, sizeof label + sizeof low)) {
        error = last_error();
    }
    CloseHandle(token);
    return error;
}

int confine_self(void (*on_tick)(void)) {
    tick = on_tick;
    InitializeCriticalSection(&timer);
    timer_changed = alloc_checked(CreateEventW(NULL, FALSE, FALSE, NULL));
    script_thread = alloc_checked(
        OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, FALSE, GetCurrentThreadId()));
    HANDLE keeper = alloc_checked(CreateThread(NULL, 0, keep_time, NULL, 0, NULL));
    // On a single core it must get ahead of a script that spins.
    SetThreadPriority(keeper, THREAD_PRIORITY_HIGHEST);
    CloseHandle(keeper);
    return lower_rights();
}

void confine_set_timer(int64_t first_ms, int64_t interval_ms) {
    EnterCriticalSection(&timer);
    due_ms = first_ms ? processor_ms() + first_ms : 0;
    every_ms = interval_ms;
    LeaveCriticalSection(&timer);
    if (first_ms) {
        SetEvent(timer_changed);
    }
}

void confine_hold_interruptions(void) {
    EnterCriticalSection(&timer);
}
