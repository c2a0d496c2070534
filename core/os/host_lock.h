// The lock that a host takes on a path while it has a session open.
//
// It is the kernel's lock on that file. On Windows there is no file: it is a semaphore, named by a
// prefix and the SHA-256 of the path, with backslashes and in lower case.
#pragma once

#include <stdint.h>

struct host_lock {
    intptr_t handle; // -1 while nothing is held.
};

// Does not wait. Returns 0 or a libuv error, which is UV_EAGAIN if another holds it. Where a file
// is needed and there is none, no host has ever asked for the lock, and nothing is taken.
int host_lock_take(struct host_lock *lock, const char *path, const char *prefix);

// Does nothing unless it is held.
void host_lock_release(struct host_lock *lock);
