#include "os/windows/launch.h"

#include "os/windows/last_error.h"
#include "os/windows/wide.h"

enum {
    LONGEST_VARIABLE = 32768
};

// The headers hold a checksum of the whole file, and the size of each part. Software that injects a
// DLL, as antivirus products do, rewrites the directories in memory and may clear the checksum.
static bool is_running_program(HANDLE file) {
    const IMAGE_DOS_HEADER *start = (const IMAGE_DOS_HEADER *)GetModuleHandleW(NULL);
    const IMAGE_NT_HEADERS *running = (const void *)((const char *)start + start->e_lfanew);
    IMAGE_NT_HEADERS stored;
    DWORD size = 0;
    OVERLAPPED place = {.Offset = (DWORD)start->e_lfanew};
    if (!ReadFile(file, &stored, sizeof stored, &size, &place) || size != sizeof stored) {
        return false;
    }
    const IMAGE_OPTIONAL_HEADER *ours = &running->OptionalHeader;
    const IMAGE_OPTIONAL_HEADER *theirs = &stored.OptionalHeader;
    return memcmp(&running->FileHeader, &stored.FileHeader, sizeof stored.FileHeader) == 0 &&
           (ours->CheckSum == theirs->CheckSum || ours->CheckSum == 0) &&
           ours->SizeOfCode == theirs->SizeOfCode &&
           ours->SizeOfInitializedData == theirs->SizeOfInitializedData;
}

// A running program cannot be overwritten, but an upgrade can move it aside.
int launch_find_self(wchar_t program[PATH_SIZE], HANDLE *pin) {
    if (GetModuleFileNameW(NULL, program, PATH_SIZE) == PATH_SIZE) {
        return UV_ENAMETOOLONG;
    }
    *pin = CreateFileW(program, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    if (*pin == INVALID_HANDLE_VALUE) {
        int error = last_error();
        return error == UV_ENOENT ? UV_EFTYPE : error;
    }
    if (!is_running_program(*pin)) {
        CloseHandle(*pin);
        return UV_EFTYPE;
    }
    return 0;
}

// NULL if it is not set. The caller frees it.
static char *variable(const char *name) {
    size_t size = 3 * LONGEST_VARIABLE;
    char *value = alloc_zeroed(size);
    if (uv_os_getenv(name, value, &size)) {
        free(value);
        return NULL;
    }
    return value;
}

// Ends the first entry of a search path and takes off its quotes, within which a `;` is part of a
// name. Returns the rest.
static char *cut_entry(char *entries) {
    char *end = entries;
    bool quoted = false;
    for (; *entries && (quoted || *entries != ';'); entries++) {
        if (*entries == '"') {
            quoted = !quoted;
        } else {
            *end++ = *entries == '\\' ? '/' : *entries;
        }
    }
    char *rest = *entries ? entries + 1 : NULL;
    *end = '\0';
    return rest;
}

static wchar_t *find_in(const char *folder, const char *name) {
    char *path = alloc_format("%s/%s.exe", folder, name);
    wchar_t *program = path_is_absolute(folder) ? wide_from_utf8(path) : NULL;
    free(path);
    // What is missing has every attribute.
    if (program && GetFileAttributesW(program) & FILE_ATTRIBUTE_DIRECTORY) {
        free(program);
        return NULL;
    }
    return program;
}

wchar_t *launch_find_tool(const char *search_path, const char *name) {
    char *entries = alloc_string(search_path);
    wchar_t *program = NULL;
    for (char *rest = entries; rest && !program;) {
        const char *folder = rest;
        rest = cut_entry(rest);
        program = find_in(folder, name);
    }
    free(entries);
    return program;
}

// A backslash escapes only a quote, or backslashes that lead up to one. Returns the new end.
static char *append_quoted(char *end, const char *word) {
    *end++ = '"';
    for (; *word; word++) {
        char after_backslashes = word[strspn(word, "\\")];
        if (after_backslashes == '"' || after_backslashes == '\0') {
            *end++ = '\\';
        }
        *end++ = *word;
    }
    *end++ = '"';
    return end;
}

wchar_t *launch_command_line(char *const arguments[]) {
    size_t size = 1;
    for (size_t i = 0; arguments[i]; i++) {
        size += 2 * strlen(arguments[i]) + strlen(" \"\"");
    }
    char *line = alloc_zeroed(size);
    char *end = line + sprintf(line, "%s", arguments[0]);
    for (size_t i = 1; arguments[i]; i++) {
        *end++ = ' ';
        end = append_quoted(end, arguments[i]);
    }
    wchar_t *wide = wide_from_utf8(line);
    free(line);
    return wide;
}

struct entries {
    wchar_t **items;
    size_t count;
    size_t capacity;
    size_t length; // Of them all, each with its NUL.
};

static void add_entry(struct entries *entries, const char *text) {
    wchar_t *entry = wide_from_utf8(text);
    if (entry) {
        entries->items =
            alloc_grow(entries->items, &entries->capacity, entries->count + 1, sizeof entry);
        entries->items[entries->count++] = entry;
        entries->length += wcslen(entry) + 1;
    }
}

static int compare_entries(const void *left, const void *right) {
    return CompareStringOrdinal(*(wchar_t *const *)left, -1, *(wchar_t *const *)right, -1, TRUE) -
           CSTR_EQUAL;
}

wchar_t *launch_environment(char *const variables[]) {
    static const char *const NEEDED[] = {"SystemRoot", "SystemDrive", "windir", "TEMP", "TMP"};
    struct entries entries = {0};
    for (size_t i = 0; variables[i]; i++) {
        add_entry(&entries, variables[i]);
    }
    for (size_t i = 0; i < ARRAYSIZE(NEEDED); i++) {
        char *value = variable(NEEDED[i]);
        if (value) {
            char *entry = alloc_format("%s=%s", NEEDED[i], value);
            add_entry(&entries, entry);
            free(entry);
        }
        free(value);
    }
    // Windows wants them in order.
    qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
    wchar_t *block = alloc_zeroed((entries.length + 2) * sizeof *block);
    wchar_t *end = block;
    for (size_t i = 0; i < entries.count; i++) {
        end += wcslen(wcscpy(end, entries.items[i])) + 1;
        free(entries.items[i]);
    }
    free(entries.items);
    return block;
}
