// Lock files, in the protocol of dsh-project-context, so that both can share a project.
//
// The lock is <target>.lock, holding its owner's token. Whoever deletes it, owner or thief, first
// takes the claim <target>.lock.steal, so nobody deletes a lock that has just changed hands.
// A holder that stalls past LOCK_STALE_MS loses the lock without being told. One that is known to
// have ended loses it at once.
#pragma once

#include "lock_token.h"
#include "os/path.h"

enum {
    LOCK_STALE_MS = 30000,
    LOCK_TIMEOUT_MS = 35000
};

typedef struct {
    char path[PATH_SIZE];
    char claim_path[PATH_SIZE];
    char token[LOCK_TOKEN_SIZE]; // empty while the lock is not held
} Lock;

// Blocks. Returns 0, UV_ETIMEDOUT or another libuv error.
int lock_acquire(Lock *lock, const char *target, int timeout_ms);

// Does nothing unless the lock is held.
void lock_release(Lock *lock);
