// Takes the place of the C library's getenv, for Lua and the other libraries too. That one reads a
// copy from the process's start, in the local code page before Windows 10 1903.
#include "os/windows/wide.h"

// A caller may keep a value for ever, so each distinct one is stored, once.
struct value {
    struct value *next;
    char *text;
};

// Takes over `text`.
static char *keep(char *text) {
    static SRWLOCK lock = SRWLOCK_INIT;
    static struct value *values;
    AcquireSRWLockExclusive(&lock);
    struct value *value = values;
    while (value && strcmp(value->text, text) != 0) {
        value = value->next;
    }
    if (value) {
        free(text);
    } else {
        value = alloc_zeroed(sizeof *value);
        *value = (struct value){values, text};
        values = value;
    }
    ReleaseSRWLockExclusive(&lock);
    return value->text;
}

char *getenv(const char *name) {
    wchar_t *wide_name = wide_from_utf8(name);
    DWORD size = wide_name ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
    char *text = NULL;
    if (size > 0) {
        wchar_t *wide = alloc_zeroed(size * sizeof *wide);
        GetEnvironmentVariableW(wide_name, wide, size);
        text = keep(wide_to_utf8(wide));
        free(wide);
    }
    free(wide_name);
    return text;
}
