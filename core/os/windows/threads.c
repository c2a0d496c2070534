#include "os/threads.h"

#include <uv.h>

static DWORD main_thread;

__attribute__((constructor)) static void note_main_thread(void) {
    main_thread = GetCurrentThreadId();
}

bool threads_on_main(void) {
    return GetCurrentThreadId() == main_thread;
}
