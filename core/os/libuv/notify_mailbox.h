// All that a listener's thread and the engine's loop share, behind one lock.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <uv.h>

enum {
    MAILBOX_MOST_HINTS = 4096
};

struct mail_hint {
    char *path; // From the root.
    bool below; // If it is a folder, anything in it may have changed too.
};

// What has gathered since it was last taken.
struct mail {
    struct mail_hint *hints;
    size_t count, capacity;
    bool overflowed; // Events were lost.
    bool unsure;     // A flush ended without its cookie.
};

struct mailbox {
    uv_mutex_t lock;
    uv_cond_t progress;
    uv_async_t *bell;
    struct mail mail;
    uint64_t flushes_requested, flushes_done;
    bool deaf; // Flushes have given up on events for now.
};

// `bell` is rung when there is news, and when a flush ends.
void mailbox_init(struct mailbox *box, uv_async_t *bell);
void mailbox_free(struct mailbox *box);

// The bell is never rung after this.
void mailbox_silence(struct mailbox *box);

// Returns false if it is full.
bool mailbox_post_hint(struct mailbox *box, const char *path, bool below);
void mailbox_post_overflow(struct mailbox *box);

bool mailbox_has_news(struct mailbox *box);
struct mail mailbox_take(struct mailbox *box);
void mail_free(struct mail *mail);

// Requests count from 1, and a flush serves all of them up to one.
void mailbox_request_flush(struct mailbox *box);
uint64_t mailbox_last_request(struct mailbox *box);
void mailbox_end_flush(struct mailbox *box, uint64_t request, bool unsure);
bool mailbox_is_flushed(struct mailbox *box);
void mailbox_await_flush(struct mailbox *box);

void mailbox_set_deaf(struct mailbox *box, bool deaf);
bool mailbox_is_deaf(struct mailbox *box);
