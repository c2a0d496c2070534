#include "os/libuv/notify_mailbox.h"

#include "alloc.h"

void mailbox_init(struct mailbox *box, uv_async_t *bell) {
    *box = (struct mailbox){.bell = bell};
    uv_mutex_init(&box->lock);
    uv_cond_init(&box->progress);
}

void mailbox_free(struct mailbox *box) {
    uv_cond_destroy(&box->progress);
    uv_mutex_destroy(&box->lock);
    mail_free(&box->mail);
}

void mailbox_silence(struct mailbox *box) {
    uv_mutex_lock(&box->lock);
    box->bell = NULL;
    uv_mutex_unlock(&box->lock);
}

// With the lock held.
static void ring(struct mailbox *box) {
    if (box->bell) {
        uv_async_send(box->bell);
    }
}

bool mailbox_post_hint(struct mailbox *box, const char *path, bool below) {
    uv_mutex_lock(&box->lock);
    struct mail *mail = &box->mail;
    const struct mail_hint *last = mail->count ? &mail->hints[mail->count - 1] : NULL;
    bool has_room = mail->count < MAILBOX_MOST_HINTS;
    if (has_room && !(last && last->below == below && strcmp(last->path, path) == 0)) {
        mail->hints = alloc_grow(mail->hints, &mail->capacity, mail->count + 1, sizeof *last);
        mail->hints[mail->count++] = (struct mail_hint){alloc_string(path), below};
        ring(box);
    }
    uv_mutex_unlock(&box->lock);
    return has_room;
}

void mailbox_post_overflow(struct mailbox *box) {
    uv_mutex_lock(&box->lock);
    box->mail.overflowed = true;
    ring(box);
    uv_mutex_unlock(&box->lock);
}

bool mailbox_has_news(struct mailbox *box) {
    uv_mutex_lock(&box->lock);
    bool any = box->mail.count || box->mail.overflowed;
    uv_mutex_unlock(&box->lock);
    return any;
}

struct mail mailbox_take(struct mailbox *box) {
    uv_mutex_lock(&box->lock);
    struct mail mail = box->mail;
    box->mail = (struct mail){0};
    uv_mutex_unlock(&box->lock);
    return mail;
}

void mail_free(struct mail *mail) {
    for (size_t i = 0; i < mail->count; i++) {
        free(mail->hints[i].path);
    }
    free(mail->hints);
}

void mailbox_request_flush(struct mailbox *box) {
    uv_mutex_lock(&box->lock);
    box->flushes_requested++;
    uv_mutex_unlock(&box->lock);
}

uint64_t mailbox_last_request(struct mailbox *box) {
    uv_mutex_lock(&box->lock);
    uint64_t request = box->flushes_requested;
    uv_mutex_unlock(&box->lock);
    return request;
}

void mailbox_end_flush(struct mailbox *box, uint64_t request, bool unsure) {
    uv_mutex_lock(&box->lock);
    box->mail.unsure = box->mail.unsure || unsure;
    box->flushes_done = request;
    uv_cond_broadcast(&box->progress);
    ring(box);
    uv_mutex_unlock(&box->lock);
}

bool mailbox_is_flushed(struct mailbox *box) {
    uv_mutex_lock(&box->lock);
    bool flushed = box->flushes_done == box->flushes_requested;
    uv_mutex_unlock(&box->lock);
    return flushed;
}

void mailbox_await_flush(struct mailbox *box) {
    uv_mutex_lock(&box->lock);
    while (box->flushes_done < box->flushes_requested) {
        uv_cond_wait(&box->progress, &box->lock);
    }
    uv_mutex_unlock(&box->lock);
}

void mailbox_set_deaf(struct mailbox *box, bool deaf) {
    uv_mutex_lock(&box->lock);
    box->deaf = deaf;
    uv_mutex_unlock(&box->lock);
}

bool mailbox_is_deaf(struct mailbox *box) {
    uv_mutex_lock(&box->lock);
    bool deaf = box->deaf;
    uv_mutex_unlock(&box->lock);
    return deaf;
}
