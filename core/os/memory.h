// The process's memory, beyond malloc and free. On Linux and macOS the first two depend on the
// allocator, and are in allocator.c.
#pragma once

#include <stdint.h>

// Suits the allocator to a long-lived process with several threads. Call it before any starts.
void memory_tune(void);

// Gives free pages back to the system.
void memory_release(void);

// The least of the limits that are set on this process, in bytes; INT64_MAX if there is none.
int64_t memory_limit(void);
