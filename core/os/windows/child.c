// A child that is not detached runs in a job object of its own, which ends it when we end, however
// that happens.
#include "os/child.h"

#include "alloc.h"
#include "os/windows/last_error.h"
#include "os/windows/launch.h"
#include "os/windows/stream.h"
#include "os/windows/wide.h"

enum {
    STANDARD_HANDLES = 3,
    // A process that is stuck in a driver cannot be ended, and must not take us with it.
    STOP_PATIENCE_MS = 5000
};

// Only a backstop: the worker keeps to each request's far lower limit by itself.
static const size_t WORKER_MEMORY_BYTES = (size_t)4 << 30;

struct plan {
    const wchar_t *program;
    char *const *arguments;
    wchar_t *environment; // NULL for ours.
    DWORD flags;
    bool answers_on_output; // Otherwise that goes where its standard error goes.
    HANDLE errors;          // NULL, or one that is not open, discards them.
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits;
    JOBOBJECT_BASIC_UI_RESTRICTIONS restrictions;
};

// An inheritable copy of the handle, or else of the null device.
static HANDLE to_hand_down(HANDLE handle) {
    HANDLE self = GetCurrentProcess();
    HANDLE copy = NULL;
    if (handle != INVALID_HANDLE_VALUE &&
        DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS)) {
        return copy;
    }
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    return CreateFileW(L"NUL", GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                       OPEN_EXISTING, 0, NULL);
}

// It is born into the job, if one is given, suspended, with these handles and no others.
static int create(const struct plan *plan, HANDLE job, HANDLE handles[STANDARD_HANDLES],
                  PROCESS_INFORMATION *created) {
    wchar_t *command_line = launch_command_line(plan->arguments);
    if (!command_line) {
        return UV_EINVAL;
    }
    // Nobody can rename or delete the folder that a process works in.
    wchar_t folder[MAX_PATH];
    GetSystemDirectoryW(folder, MAX_PATH);

    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 2, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST attributes = alloc_zeroed(size);
    InitializeProcThreadAttributeList(attributes, 2, 0, &size);
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup,
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = handles[0],
                                              .hStdOutput = handles[1],
                                              .hStdError = handles[2]},
                              .lpAttributeList = attributes};
    DWORD flags =
        plan->flags | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
    bool started =
        UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles,
                                  STANDARD_HANDLES * sizeof *handles, NULL, NULL) &&
        (!job || UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_JOB_LIST, &job,
                                           sizeof job, NULL, NULL)) &&
        CreateProcessW(plan->program, command_line, NULL, NULL, TRUE, flags, plan->environment,
                       folder, &startup.StartupInfo, created);
    int error = started ? 0 : last_error();
    DeleteProcThreadAttributeList(attributes);
    free(attributes);
    free(command_line);
    return error;
}

static int start_in_job(struct child *child, struct plan *plan, HANDLE job) {
    plan->limits.BasicLimitInformation.LimitFlags |=
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    if (!SetInformationJobObject(job, JobObjectExtendedLimitInformation, &plan->limits,
                                 sizeof plan->limits)) {
        return last_error();
    }
    struct stream *stream = NULL;
    HANDLE theirs = NULL;
    int error = stream_open_pair(&stream, &theirs);
    if (error) {
        return error;
    }
    HANDLE handles[STANDARD_HANDLES] = {
        to_hand_down(theirs), to_hand_down(plan->answers_on_output ? theirs : plan->errors),
        to_hand_down(plan->errors)};
    CloseHandle(theirs);
    PROCESS_INFORMATION created = {0};
    error = create(plan, job, handles, &created);
    for (int i = 0; i < STANDARD_HANDLES; i++) {
        CloseHandle(handles[i]);
    }
    if (error) {
        stream_close(stream);
        return error;
    }
    // These come late, and may be refused: a job that has them cannot nest in one that we are in.
    SetInformationJobObject(job, JobObjectBasicUIRestrictions, &plan->restrictions,
                            sizeof plan->restrictions);
    ResumeThread(created.hThread);
    CloseHandle(created.hThread);
    *child = (struct child){
        .pid = (int)created.dwProcessId, .stream = stream, .process = created.hProcess, .job = job};
    return 0;
}

static int start(struct child *child, struct plan *plan) {
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (!job) {
        return last_error();
    }
    int error = start_in_job(child, plan, job);
    if (error) {
        CloseHandle(job);
    }
    return error;
}

int child_start_self(struct child *child, const char *command) {
    *child = (struct child){0};
    wchar_t program[PATH_SIZE];
    HANDLE pin = NULL;
    int error = launch_find_self(program, &pin);
    if (error) {
        return error;
    }
    struct plan plan = {
        .program = program,
        .arguments = (char *[]){"watchkeep", (char *)command, NULL},
        .flags = DETACHED_PROCESS, // Without a console there is no window and no Ctrl-C.
        .errors = GetStdHandle(STD_ERROR_HANDLE),
        .limits = {.BasicLimitInformation = {.LimitFlags = JOB_OBJECT_LIMIT_ACTIVE_PROCESS |
                                                           JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                             .ActiveProcessLimit = 1},
                   .ProcessMemoryLimit = WORKER_MEMORY_BYTES},
        .restrictions = {JOB_OBJECT_UILIMIT_ALL},
    };
    error = start(child, &plan);
    CloseHandle(pin);
    return error;
}

int child_start_tool(struct child *child, const char *search_path, char *const arguments[],
                     char *const environment[]) {
    *child = (struct child){0};
    wchar_t *program = launch_find_tool(search_path, arguments[0]);
    if (!program) {
        return UV_ENOENT;
    }
    struct plan plan = {
        .program = program,
        .arguments = arguments,
        .environment = launch_environment(environment),
        // The git.exe on PATH starts the real one, which would open a window if it had no console.
        .flags = CREATE_NO_WINDOW,
        .answers_on_output = true,
    };
    int error = start(child, &plan);
    free(plan.environment);
    free(program);
    return error;
}

int child_start_detached(const char *program, char *const arguments[], char *const environment[],
                         int log) {
    wchar_t *wide_program = wide_from_utf8(program);
    if (!wide_program) {
        return UV_EINVAL;
    }
    struct plan plan = {
        .program = wide_program,
        .arguments = arguments,
        .environment = launch_environment(environment),
        .flags = DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP | CREATE_BREAKAWAY_FROM_JOB,
    };
    HANDLE handles[STANDARD_HANDLES] = {to_hand_down(INVALID_HANDLE_VALUE),
                                        to_hand_down(uv_get_osfhandle(log)),
                                        to_hand_down(uv_get_osfhandle(log))};
    PROCESS_INFORMATION created = {0};
    int error = create(&plan, NULL, handles, &created);
    if (error == UV_EPERM) { // Our job lets nobody leave, so it lives only as long as that does.
        plan.flags &= ~(DWORD)CREATE_BREAKAWAY_FROM_JOB;
        error = create(&plan, NULL, handles, &created);
    }
    for (int i = 0; i < STANDARD_HANDLES; i++) {
        CloseHandle(handles[i]);
    }
    free(plan.environment);
    free(wide_program);
    if (error) {
        return error;
    }
    ResumeThread(created.hThread);
    CloseHandle(created.hThread);
    CloseHandle(created.hProcess);
    return (int)created.dwProcessId;
}

void child_stop(struct child *child) {
    if (child->pid) {
        TerminateJobObject(child->job, EXIT_FAILURE);
        WaitForSingleObject(child->process, STOP_PATIENCE_MS);
        CloseHandle(child->process);
        CloseHandle(child->job);
        stream_close(child->stream);
        child->pid = 0;
    }
}
