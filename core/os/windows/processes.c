// A process keeps its variables and its folder in its own memory. Windows does not document where,
// but debuggers and task managers rely on the places below, and they have never moved.
#include "os/processes.h"

#include "os/path.h"
#include "os/windows/user.h"
#include "os/windows/wide.h"

// These need windows.h before them.
#include <shellapi.h>
#include <tlhelp32.h>
#include <winternl.h>

enum {
    COMMAND_LINE_INFORMATION = 60,
    LONGEST_TEXT_BYTES = 65536,
    LARGEST_ENVIRONMENT_BYTES = 16 << 20
};

// RTL_USER_PROCESS_PARAMETERS of a 64-bit process.
struct parameters {
    char before_folder[0x38];
    UNICODE_STRING folder;
    char before_command_line[0x28];
    UNICODE_STRING command_line;
    void *environment;
    char before_environment_size[0x368];
    size_t environment_size;
};
_Static_assert(offsetof(struct parameters, environment_size) == 0x3f0, "only 64-bit is known");

const char *processes_list(process_visitor *visit, void *context) {
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    if (snapshot == INVALID_HANDLE_VALUE) {
        return "run this from an account that may list processes";
    }
    PROCESSENTRY32W entry = {.dwSize = sizeof entry};
    for (BOOL more = Process32FirstW(snapshot, &entry); more;
         more = Process32NextW(snapshot, &entry)) {
        visit(context, (int)entry.th32ProcessID);
    }
    CloseHandle(snapshot);
    return NULL;
}

// Opens the process for reading, or gives NULL. A 32-bit one keeps its parameters elsewhere.
static HANDLE open_parameters(int pid, struct parameters *parameters) {
    HANDLE process =
        OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ, FALSE, (DWORD)pid);
    if (!process) {
        return NULL;
    }
    BOOL is_32_bit = TRUE;
    PROCESS_BASIC_INFORMATION basics;
    void *address = NULL;
    if (IsWow64Process(process, &is_32_bit) && !is_32_bit &&
        NT_SUCCESS(NtQueryInformationProcess(process, ProcessBasicInformation, &basics,
                                             sizeof basics, NULL)) &&
        ReadProcessMemory(process, &basics.PebBaseAddress->ProcessParameters, &address,
                          sizeof address, NULL) &&
        ReadProcessMemory(process, address, parameters, sizeof *parameters, NULL)) {
        return process;
    }
    CloseHandle(process);
    return NULL;
}

// Closes the process. The text ends in two NULs, or is NULL. The caller frees it.
static wchar_t *read_and_close(HANDLE process, const void *address, size_t size) {
    wchar_t *text = NULL;
    if (size <= LARGEST_ENVIRONMENT_BYTES) {
        text = alloc_zeroed(size + 3 * sizeof *text);
    }
    if (text && !ReadProcessMemory(process, address, text, size, NULL)) {
        free(text);
        text = NULL;
    }
    CloseHandle(process);
    return text;
}

static wchar_t *command_line_in_memory(int pid) {
    struct parameters found;
    HANDLE process = open_parameters(pid, &found);
    if (!process) {
        return NULL;
    }
    return read_and_close(process, found.command_line.Buffer, found.command_line.Length);
}

// Asking the kernel works for an elevated process too, and touches no stranger's memory. Wine's
// does not know the question.
static wchar_t *command_line_of(int pid) {
    static const NTSTATUS UNKNOWN_QUESTION = (NTSTATUS)0xC0000003;
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)pid);
    if (!process) {
        return NULL;
    }
    UNICODE_STRING *answer = alloc_zeroed(sizeof *answer + LONGEST_TEXT_BYTES);
    NTSTATUS status = NtQueryInformationProcess(process, (PROCESSINFOCLASS)COMMAND_LINE_INFORMATION,
                                                answer, sizeof *answer + LONGEST_TEXT_BYTES, NULL);
    CloseHandle(process);
    wchar_t *line = NULL;
    if (NT_SUCCESS(status) && answer->Length) {
        line = memcpy(alloc_zeroed(answer->Length + sizeof *line), answer->Buffer, answer->Length);
    } else if (status == UNKNOWN_QUESTION) {
        line = command_line_in_memory(pid);
    }
    free(answer);
    return line;
}

static void visit_wide(word_visitor *visit, void *context, const wchar_t *wide) {
    char *word = wide_to_utf8(wide);
    visit(context, word);
    free(word);
}

void processes_command(int pid, word_visitor *visit, void *context) {
    wchar_t *line = command_line_of(pid);
    int count = 0;
    // An empty line would be answered with our own name.
    wchar_t **words = line && *line ? CommandLineToArgvW(line, &count) : NULL;
    for (int i = 0; words && i < count; i++) {
        visit_wide(visit, context, words[i]);
    }
    LocalFree(words);
    free(line);
}

void processes_environment(int pid, word_visitor *visit, void *context) {
    struct parameters found;
    HANDLE process = open_parameters(pid, &found);
    if (!process) {
        return;
    }
    wchar_t *block = read_and_close(process, found.environment, found.environment_size);
    for (const wchar_t *entry = block; entry && *entry; entry += wcslen(entry) + 1) {
        visit_wide(visit, context, entry);
    }
    free(block);
}

bool processes_user(int pid, int64_t *user) {
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)pid);
    if (!process) {
        return false;
    }
    union user theirs;
    union user ours;
    bool found = user_find(process, &theirs) && user_find(GetCurrentProcess(), &ours);
    CloseHandle(process);
    *user = found && EqualSid(theirs.token.User.Sid, ours.token.User.Sid) ? 0 : 1;
    return found;
}

char *processes_folder(int pid) {
    struct parameters found;
    HANDLE process = open_parameters(pid, &found);
    wchar_t *wide =
        process ? read_and_close(process, found.folder.Buffer, found.folder.Length) : NULL;
    if (!wide) {
        return NULL;
    }
    char *given = wide_to_utf8(wide);
    char *folder = path_from_outside(given);
    free(given);
    free(wide);
    // It comes with a slash at its end, which only a top folder keeps.
    size_t length = strlen(folder);
    if (length > path_volume_length(folder) + 1 && folder[length - 1] == '/') {
        folder[length - 1] = '\0';
    }
    return folder;
}

char *processes_reach(int pid, const char *absolute) {
    (void)pid;
    return alloc_string(absolute);
}
