#include "os/host_lock.h"

#include <sha2.h>

#include "os/path.h"
#include "os/windows/wide.h"

enum {
    DOTTED_CAPITAL_I = 0x130,
    DOT_ABOVE = 0x307,
    CAPITAL_SIGMA = 0x3A3,
    FINAL_SIGMA = 0x3C2
};

static bool has_case(wchar_t letter) {
    WORD kind = 0;
    return GetStringTypeW(CT_CTYPE1, &letter, 1, &kind) && kind & (C1_UPPER | C1_LOWER);
}

// Windows lowers letter by letter. These two need more, and Turkish and Greek names have them.
static void lower_special_cases(const wchar_t *path, wchar_t *lowered) {
    for (const wchar_t *at = path; *at; at++) {
        if (*at == DOTTED_CAPITAL_I) {
            *lowered++ = L'i';
            *lowered++ = DOT_ABOVE;
        } else if (*at == CAPITAL_SIGMA && at > path && has_case(at[-1]) &&
                   !has_case(at[1 + wcsspn(at + 1, L".'")])) {
            *lowered++ = FINAL_SIGMA;
        } else {
            *lowered++ = *at;
        }
    }
    *lowered = L'\0';
}

// As Node's path.resolve and toLowerCase give it, so links stay in. NULL if it is no path.
static char *as_host_spells(const char *path) {
    wchar_t *given = wide_from_utf8(path);
    wchar_t full[PATH_SIZE];
    wchar_t lower[PATH_SIZE];
    DWORD length = given ? GetFullPathNameW(given, PATH_SIZE, full, NULL) : 0;
    free(given);
    if (length == 0 || length >= PATH_SIZE) {
        return NULL;
    }
    wchar_t begun[2 * PATH_SIZE];
    lower_special_cases(full, begun);
    if (!LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_LOWERCASE, begun, -1, lower, PATH_SIZE, NULL,
                       NULL, 0)) {
        return NULL;
    }
    return wide_to_utf8(lower);
}

int host_lock_take(struct host_lock *lock, const char *path, const char *prefix) {
    lock->handle = -1;
    char *key = as_host_spells(path);
    if (!key) {
        return UV_ENAMETOOLONG;
    }
    char digest[SHA256_DIGEST_STRING_LENGTH];
    SHA256Data((const uint8_t *)key, strlen(key), digest);
    char *name = alloc_format("Local\\%s%s", prefix, digest);
    wchar_t *wide_name = wide_from_utf8(name);
    HANDLE semaphore = CreateSemaphoreW(NULL, 1, 1, wide_name);
    DWORD error = GetLastError();
    free(wide_name);
    free(name);
    free(key);
    if (!semaphore) {
        // It exists only while someone has it open, and an elevated host's is closed to us.
        return error == ERROR_ACCESS_DENIED ? UV_EAGAIN : uv_translate_sys_error((int)error);
    }
    if (WaitForSingleObject(semaphore, 0) != WAIT_OBJECT_0) {
        CloseHandle(semaphore);
        return UV_EAGAIN;
    }
    lock->handle = (intptr_t)semaphore;
    return 0;
}

void host_lock_release(struct host_lock *lock) {
    if (lock->handle != -1) {
        ReleaseSemaphore((HANDLE)lock->handle, 1, NULL);
        CloseHandle((HANDLE)lock->handle);
        lock->handle = -1;
    }
}
