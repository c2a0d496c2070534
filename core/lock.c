#include "lock.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

#include "descriptor.h"
#include "files.h"
#include "os/file.h"
#include "retry.h"
#include "stat/version.h"

enum {
    RETRY_MIN_MS = 40,
    RETRY_SPREAD_MS = 61,
    RELEASE_TRIES = 400,
    RELEASE_PAUSE_MS = 5
};

// What a lock or claim file was at one moment.
typedef struct {
    uv_stat_t status;
    char bytes[2 * LOCK_TOKEN_SIZE];
} Sighting;

// How long a waiter has itself seen one file. That ages a file dated in the future, whose holder
// may be long dead (the clock was set back) or at work (a file server's clock runs ahead).
typedef struct {
    Sighting seen;
    uint64_t since_ns; // 0 before the first sighting
} Vigil;

static unsigned random_bits(void) {
    unsigned bits = 0;
    uv_random(NULL, NULL, &bits, sizeof bits, 0, NULL);
    return bits;
}

// On Windows a name that is being deleted, or is a folder's, is refused as if for want of rights.
static uv_file open_new(const char *path) {
    struct retry retry = {.patience_ms = RETRY_PATIENT_MS};
    uv_file file = 0;
    do {
        file = descriptor_try_open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL,
                                   DESCRIPTOR_OWNER_ONLY);
        uv_stat_t status;
        if (file_error_may_pass(file) && version_lstat(path, &status) == 0) {
            return UV_EEXIST;
        }
    } while (retry_after(&retry, file));
    return file;
}

// Creates the file with a new token in it, unless it exists.
static int create(const char *path, char token[LOCK_TOKEN_SIZE]) {
    int result = lock_token_create(token);
    if (result < 0) {
        return result;
    }
    uv_file file = open_new(path);
    if (file < 0) {
        return file;
    }
    result = descriptor_write(file, token, strlen(token), DESCRIPTOR_HERE);
    descriptor_close(file);
    if (result < 0) {
        file_unlink(path);
    }
    return result;
}

// False when there is no file to judge. Anything but a regular file is moved out of the way.
static bool inspect(const char *path, Sighting *seen, unsigned patience_ms) {
    *seen = (Sighting){0};
    if (version_lstat(path, &seen->status) < 0) {
        return false;
    }
    if (!S_ISREG(seen->status.st_mode)) {
        char aside[PATH_SIZE + sizeof ".broken-12345678"];
        snprintf(aside, sizeof aside, "%s.broken-%08x", path, random_bits());
        file_try_rename(path, aside);
        return false;
    }
    uv_file file =
        descriptor_open(path, UV_FS_O_RDONLY | UV_FS_O_NOFOLLOW | UV_FS_O_NONBLOCK, 0, patience_ms);
    if (file < 0) {
        return file == UV_EACCES || file == UV_EPERM; // another user's: its inode and age must do
    }
    bool whole = version_fstat(file, &seen->status) == 0 &&
                 descriptor_read(file, seen->bytes, sizeof seen->bytes - 1, 0) >= 0;
    descriptor_close(file);
    return whole;
}

static bool holds(const char *path, const char *token) {
    Sighting seen;
    return inspect(path, &seen, RETRY_PATIENT_MS) && strcmp(seen.bytes, token) == 0;
}

// The time counts too, because a new file can reuse the inode, and is empty for a moment.
static bool is_same_file(const Sighting *a, const Sighting *b) {
    return a->status.st_ino == b->status.st_ino &&
           version_nanoseconds(a->status.st_mtim) == version_nanoseconds(b->status.st_mtim) &&
           memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

static bool is_stale(const char *path, Vigil *vigil) {
    Sighting seen;
    uv_timeval64_t now;
    if (!inspect(path, &seen, RETRY_BRIEF_MS) || uv_gettimeofday(&now) < 0) {
        return false;
    }
    if (vigil->since_ns == 0 || !is_same_file(&seen, &vigil->seen)) {
        *vigil = (Vigil){seen, uv_hrtime()};
    }
    uv_timespec_t then = seen.status.st_mtim;
    int64_t age_ms = (now.tv_sec - then.tv_sec) * 1000 + (now.tv_usec - then.tv_nsec / 1000) / 1000;
    uint64_t watched_ms = (uv_hrtime() - vigil->since_ns) / 1000000;
    return age_ms > LOCK_STALE_MS || watched_ms > LOCK_STALE_MS ||
           lock_token_is_orphaned(seen.bytes, path, age_ms);
}

static bool is_unchanged(const char *path, const Vigil *vigil) {
    Sighting seen;
    return inspect(path, &seen, RETRY_BRIEF_MS) && is_same_file(&seen, &vigil->seen);
}

// One try, for a file that is not ours: after a wait, the name might be a new holder's.
static void remove_at_once(const char *path) {
    uv_fs_t request;
    uv_fs_unlink(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
}

static void remove_stale_claim(const Lock *lock, Vigil *vigil) {
    if (is_stale(lock->claim_path, vigil) && is_unchanged(lock->claim_path, vigil)) {
        remove_at_once(lock->claim_path);
    }
}

static int take_claim(const Lock *lock, char claim[LOCK_TOKEN_SIZE]) {
    int result = create(lock->claim_path, claim);
    if (result != UV_EEXIST) {
        return result;
    }
    remove_stale_claim(lock, &(Vigil){0});
    return create(lock->claim_path, claim);
}

static void drop_claim(const Lock *lock, const char *claim) {
    if (holds(lock->claim_path, claim)) {
        file_unlink(lock->claim_path);
    }
}

static void remove_stale_lock(const Lock *lock, Vigil *vigil) {
    char claim[LOCK_TOKEN_SIZE];
    if (!is_stale(lock->path, vigil) || take_claim(lock, claim) < 0) {
        return;
    }
    if (is_unchanged(lock->path, vigil) && holds(lock->claim_path, claim)) {
        file_unlink(lock->path);
    }
    drop_claim(lock, claim);
}

int lock_acquire(Lock *lock, const char *target, int timeout_ms) {
    lock->token[0] = '\0';
    if (snprintf(lock->path, PATH_SIZE, "%s.lock", target) >= PATH_SIZE ||
        snprintf(lock->claim_path, PATH_SIZE, "%s.lock.steal", target) >= PATH_SIZE) {
        return UV_ENAMETOOLONG;
    }
    char token[LOCK_TOKEN_SIZE];
    Vigil on_lock = {0};
    Vigil on_claim = {0};
    uint64_t deadline = uv_hrtime() + (uint64_t)timeout_ms * 1000000;
    for (;;) {
        int result = create(lock->path, token);
        if (result == UV_EEXIST) {
            remove_stale_claim(lock, &on_claim);
            remove_stale_lock(lock, &on_lock);
            result = create(lock->path, token);
        }
        if (result == 0) {
            memcpy(lock->token, token, sizeof token);
        }
        if (result != UV_EEXIST) {
            return result;
        }
        if (uv_hrtime() >= deadline) {
            return UV_ETIMEDOUT;
        }
        uv_sleep(RETRY_MIN_MS + random_bits() % RETRY_SPREAD_MS);
    }
}

void lock_release(Lock *lock) {
    if (lock->token[0] == '\0') {
        return;
    }
    // The previous owner may not have dropped its claim yet. Giving up at once would leave
    // everyone waiting for this lock to go stale.
    char claim[LOCK_TOKEN_SIZE];
    int result = take_claim(lock, claim);
    for (int tries = 1; result == UV_EEXIST && tries < RELEASE_TRIES; tries++) {
        uv_sleep(RELEASE_PAUSE_MS);
        result = take_claim(lock, claim);
    }
    if (result == 0) {
        if (holds(lock->path, lock->token)) {
            file_unlink(lock->path);
        }
        drop_claim(lock, claim);
    }
    lock->token[0] = '\0';
}
