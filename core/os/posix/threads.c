#include "os/threads.h"

#include <pthread.h>

static pthread_t main_thread;

__attribute__((constructor)) static void note_main_thread(void) {
    main_thread = pthread_self();
}

bool threads_on_main(void) {
    return pthread_equal(pthread_self(), main_thread);
}
