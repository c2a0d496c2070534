// libuv's events, as hints.
#include "os/notify.h"

#include "alloc.h"
#include "os/libuv/notify_listener.h"
#include "os/notify_style.h"

struct notify {
    uv_async_t bell;
    struct mailbox mailbox;
    struct listener *listener; // Never changes, so any thread may read it.
    size_t count;
    bool listening;
    bool flushing;
    int holders; // Of the loop and the caller, how many have yet to let go of this memory.
    void (*on_events)(void *context);
    void *context;
};

const char *notify_backend(void) {
    return notify_style().name;
}

bool notify_is_exact(void) {
    return false;
}

size_t notify_kernel_limit(void) {
    return 0;
}

static void on_bell(uv_async_t *bell) {
    struct notify *notify = bell->data;
    if (notify->flushing && mailbox_is_flushed(&notify->mailbox)) {
        notify->flushing = false;
        notify->on_events(notify->context);
    } else if (notify->listening && mailbox_has_news(&notify->mailbox)) {
        notify->on_events(notify->context);
    }
}

static void let_go(struct notify *notify) {
    if (--notify->holders == 0) {
        free(notify);
    }
}

static void on_bell_closed(uv_handle_t *handle) {
    let_go(handle->data);
}

struct notify *notify_open(uv_loop_t *loop, const char *root, void (*on_events)(void *context),
                           void *context) {
    struct notify *notify = alloc_zeroed(sizeof *notify);
    *notify = (struct notify){.holders = 2, .on_events = on_events, .context = context};
    mailbox_init(&notify->mailbox, &notify->bell);
    notify->listener = listener_start(root, &notify->mailbox);
    if (!notify->listener) {
        mailbox_free(&notify->mailbox);
        free(notify);
        return NULL;
    }
    uv_async_init(loop, &notify->bell, on_bell);
    notify->bell.data = notify;
    return notify;
}

void notify_listen(struct notify *notify, bool listen) {
    if (!notify) {
        return;
    }
    notify->listening = listen;
    if (listen && mailbox_has_news(&notify->mailbox)) {
        uv_async_send(&notify->bell);
    }
}

int notify_add(const struct notify *notify, const char *directory) {
    int id = listener_watch(notify->listener, directory);
    bool is_explained = id > 0 || id == UV_ENOSPC || id == UV_EACCES || id == UV_EPERM ||
                        id == UV_ENAMETOOLONG || id == UV_ENOENT || id == UV_ENOTDIR;
    return is_explained ? id : UV_ENOTSUP;
}

void notify_remove(struct notify *notify, struct notify_watch *watch) {
    if (notify && watch->id) {
        listener_unwatch(notify->listener, watch->id);
        notify->count--;
    }
    watch->id = 0;
}

void notify_adopt(struct notify *notify, struct notify_watch *watch, int id) {
    if (!watch) {
        listener_unwatch(notify->listener, id);
    } else if (watch->id != id) {
        notify_remove(notify, watch);
        watch->id = id;
        notify->count++;
    }
}

size_t notify_count(const struct notify *notify) {
    return notify ? notify->count : 0;
}

bool notify_flush(struct notify *notify) {
    if (!notify) {
        return true;
    }
    notify->flushing = true;
    notify->listening = false;
    listener_flush(notify->listener);
    return false;
}

bool notify_is_deaf(struct notify *notify) {
    return notify && mailbox_is_deaf(&notify->mailbox);
}

void notify_drain(struct notify *notify, notify_handler *handle, void *context) {
    if (!notify) {
        return;
    }
    struct mail mail = mailbox_take(&notify->mailbox);
    if (mail.overflowed || mail.unsure) {
        handle(context, mail.overflowed ? NOTIFY_OVERFLOW : NOTIFY_UNSURE, NULL, NULL);
    } else {
        for (size_t i = 0; i < mail.count; i++) {
            const struct mail_hint *hint = &mail.hints[i];
            handle(context, hint->below ? NOTIFY_HINT_BELOW : NOTIFY_HINT_AT, NULL, hint->path);
        }
    }
    mail_free(&mail);
}

void notify_stop(struct notify *notify) {
    if (notify && !uv_is_closing((uv_handle_t *)&notify->bell)) {
        mailbox_silence(&notify->mailbox);
        notify->listening = notify->flushing = false;
        uv_close((uv_handle_t *)&notify->bell, on_bell_closed);
    }
}

void notify_close(struct notify *notify) {
    if (notify) {
        notify_stop(notify);
        listener_stop(notify->listener);
        mailbox_free(&notify->mailbox);
        let_go(notify);
    }
}
