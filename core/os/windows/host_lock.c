#include "os/host_lock.h"

#include <sha2.h>

#include "os/path.h"
#include "os/windows/wide.h"

// As Node's path.resolve and toLowerCase give it, so links stay in. NULL if it is no path.
static char *as_host_spells(const char *path) {
    wchar_t *given = wide_from_utf8(path);
    wchar_t full[PATH_SIZE];
    wchar_t lower[PATH_SIZE];
    DWORD length = given ? GetFullPathNameW(given, PATH_SIZE, full, NULL) : 0;
    free(given);
    if (length == 0 || length >= PATH_SIZE ||
        !LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_LOWERCASE, full, -1, lower, PATH_SIZE, NULL,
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
