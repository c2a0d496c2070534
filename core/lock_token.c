#include "lock_token.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "os/disk.h"
#include "os/pid.h"
#include "uuid.h"

// Our UUIDs read SSSSSSSS-xxxx-8xxx-xxxx-RRRRRRRRRRRR: start time, random digits and realm.
enum {
    START_DIGITS = 8,
    VERSION_AT = 14,
    REALM_AT = 24,
    REALM_DIGITS = 12
};

enum {
    // This machine may export the folder to another, whose live writer is given time to finish.
    PLAIN_TOKEN_GRACE_MS = 2000
};

// Writes the lowest `count` hexadecimal digits of `number`, with no NUL after them.
static void put_digits(char *place, uint64_t number, size_t count) {
    char digits[sizeof "0123456789abcdef"];
    snprintf(digits, sizeof digits, "%016" PRIx64, number);
    memcpy(place, digits + strlen(digits) - count, count);
}

static bool has_digits(const char *place, uint64_t number, size_t count) {
    char digits[UUID_SIZE];
    put_digits(digits, number, count);
    return memcmp(place, digits, count) == 0;
}

int lock_token_create(char token[LOCK_TOKEN_SIZE]) {
    char uuid[UUID_SIZE];
    int result = uuid_make_text(uuid);
    if (result < 0) {
        return result;
    }
    uuid[VERSION_AT] = '8';
    int pid = (int)uv_os_getpid();
    uint64_t realm = 0;
    struct pid_holder self;
    // If the system does not say, the realm stays random, and so is nobody's.
    if (pid_realm(&realm) && pid_find_holder(pid, &self)) {
        put_digits(uuid, self.start, START_DIGITS);
        put_digits(uuid + REALM_AT, realm, REALM_DIGITS);
    }
    snprintf(token, LOCK_TOKEN_SIZE, "%d-%s\n", pid, uuid);
    return 0;
}

// For a UUID of ours. Nothing is known of a writer in another realm.
static bool writer_has_ended(int pid, const char *uuid) {
    uint64_t realm = 0;
    if (!pid_realm(&realm) || !has_digits(uuid + REALM_AT, realm, REALM_DIGITS)) {
        return false;
    }
    struct pid_holder holder;
    if (!pid_find_holder(pid, &holder)) {
        return pid_is_unused(pid);
    }
    return holder.ended || !has_digits(uuid, holder.start, START_DIGITS);
}

bool lock_token_is_orphaned(const char *token, const char *path, int64_t age_ms) {
    char *dash = NULL;
    long long pid = strtoll(token, &dash, 10);
    if (pid <= 0 || pid > INT_MAX || *dash != '-') {
        return false;
    }
    const char *uuid = dash + 1;
    if (strcspn(uuid, "\n") == UUID_SIZE - 1 && uuid[VERSION_AT] == '8') {
        return writer_has_ended((int)pid, uuid);
    }
    // Release 1.0.0 and dsh-project-context do not say where they run.
    return llabs(age_ms) > PLAIN_TOKEN_GRACE_MS && disk_is_local(path) &&
           pid_is_unused_everywhere((int)pid);
}
