// Usage: hold-semaphore NAME. Takes it as DSH takes a session's lock, says so, and keeps it until
// its input ends.
#include <windows.h>

#include <stdio.h>

int wmain(int count, wchar_t **arguments) {
    if (count != 2)
        return 2;
    HANDLE semaphore = CreateSemaphoreW(NULL, 1, 1, arguments[1]);
    if (!semaphore || WaitForSingleObject(semaphore, 0) != WAIT_OBJECT_0)
        return 1;
    puts("held");
    fflush(stdout);
    getchar();
    return 0;
}
