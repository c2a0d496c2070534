#include "os/threads.h"

#include <unistd.h>

bool threads_on_main(void) {
    return gettid() == getpid();
}
