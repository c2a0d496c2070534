// The text in a lock file, `<pid>-<uuid>`, and what it tells of its holder.
//
// A pid alone does not tell whether its process still runs: see os/pid.h.
// The format is shared with other programs and has no room for more, so our UUIDs are of version 8,
// which RFC 9562 leaves to the application. They carry the holder's start time and realm.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    LOCK_TOKEN_SIZE = 64
};

// A new token for this process, ending in a newline. Returns 0 or a libuv error.
int lock_token_create(char token[LOCK_TOKEN_SIZE]);

// True only if the process that wrote `token` to the file `path`, `age_ms` ago, has surely ended.
bool lock_token_is_orphaned(const char *token, const char *path, int64_t age_ms);
