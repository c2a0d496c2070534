// What libuv does not tell of threads.
#pragma once

#include <stdbool.h>

// Whether the caller is the thread that the process started with.
bool threads_on_main(void);
