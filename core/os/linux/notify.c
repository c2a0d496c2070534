#include "os/notify.h"

#include <errno.h>
#include <search.h>
#include <stdalign.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "alloc.h"

struct notify {
    uv_poll_t readable;
    int descriptor; // Never changes, so any thread may read it.
    void *watches;  // A tsearch tree, by id.
    size_t count;   // Of `watches`.
    int holders;    // Of the loop and the caller, how many have yet to let go of this memory.
    void (*on_events)(void *context);
    void *context;
};

// A store through mmap raises nothing but IN_CLOSE_WRITE, when it is unmapped.
static const uint32_t EVENTS = IN_CREATE | IN_DELETE | IN_MOVE | IN_MODIFY | IN_ATTRIB |
                               IN_CLOSE_WRITE | IN_MOVE_SELF | IN_ONLYDIR | IN_DONT_FOLLOW |
                               IN_EXCL_UNLINK;

const char *notify_backend(void) {
    return "inotify";
}

bool notify_is_exact(void) {
    return true;
}

size_t notify_kernel_limit(void) {
    size_t limit = 0;
    FILE *file = fopen("/proc/sys/fs/inotify/max_user_watches", "re");
    if (file) {
        limit = fscanf(file, "%zu", &limit) == 1 ? limit : 0;
        fclose(file);
    }
    return limit;
}

struct notify *notify_open(uv_loop_t *loop, const char *root, void (*on_events)(void *context),
                           void *context) {
    (void)root;
    int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    struct notify *notify = alloc_zeroed(sizeof *notify);
    *notify = (struct notify){
        .descriptor = descriptor, .holders = 2, .on_events = on_events, .context = context};
    if (uv_poll_init(loop, &notify->readable, descriptor) < 0) {
        close(descriptor);
        free(notify);
        return NULL;
    }
    notify->readable.data = notify;
    return notify;
}

static void on_readable(uv_poll_t *handle, int status, int events) {
    (void)status;
    (void)events;
    struct notify *notify = handle->data;
    notify->on_events(notify->context);
}

void notify_listen(struct notify *notify, bool listen) {
    if (!notify) {
        return;
    }
    bool listening = uv_is_active((uv_handle_t *)&notify->readable);
    if (listen && !listening) {
        uv_poll_start(&notify->readable, UV_READABLE, on_readable);
    } else if (!listen && listening) {
        uv_poll_stop(&notify->readable);
    }
}

int notify_add(const struct notify *notify, const char *directory) {
    int id = inotify_add_watch(notify->descriptor, directory, EVENTS);
    return id < 0 ? uv_translate_sys_error(errno) : id;
}

static int compare_ids(const void *left, const void *right) {
    return ((const struct notify_watch *)left)->id - ((const struct notify_watch *)right)->id;
}

static struct notify_watch *owner_of(const struct notify *notify, int id) {
    struct notify_watch key = {id};
    struct notify_watch **found = tfind(&key, &notify->watches, compare_ids);
    return found ? *found : NULL;
}

void notify_remove(struct notify *notify, struct notify_watch *watch) {
    if (notify && watch->id) {
        inotify_rm_watch(notify->descriptor, watch->id);
        tdelete(watch, &notify->watches, compare_ids);
        notify->count--;
    }
    watch->id = 0;
}

void notify_adopt(struct notify *notify, struct notify_watch *watch, int id) {
    if (watch && watch->id != id) {
        notify_remove(notify, watch);
    }
    if (owner_of(notify, id)) {
        return;
    }
    if (!watch) {
        inotify_rm_watch(notify->descriptor, id);
        return;
    }
    watch->id = id;
    alloc_checked(tsearch(watch, &notify->watches, compare_ids));
    notify->count++;
}

size_t notify_count(const struct notify *notify) {
    return notify ? notify->count : 0;
}

// The kernel queues an event before the write returns.
bool notify_flush(struct notify *notify) {
    (void)notify;
    return true;
}

bool notify_is_deaf(struct notify *notify) {
    (void)notify;
    return false;
}

static void dispatch(struct notify *notify, const struct inotify_event *event, uint32_t mask,
                     notify_handler *handle, void *context) {
    struct notify_watch *watch = owner_of(notify, event->wd);
    if (mask & IN_Q_OVERFLOW) {
        handle(context, NOTIFY_OVERFLOW, NULL, NULL);
    } else if (watch && (mask & (IN_IGNORED | IN_MOVE_SELF))) {
        handle(context, mask & IN_IGNORED ? NOTIFY_DROPPED : NOTIFY_MOVED, watch, NULL);
    } else if (watch && mask == (IN_ATTRIB | IN_ISDIR)) {
        handle(context, NOTIFY_ACCESS, watch, NULL);
    } else if (watch && event->len) {
        handle(context, mask & IN_MODIFY ? NOTIFY_WRITTEN : NOTIFY_TOUCHED, watch, event->name);
    }
}

static bool same_name(const struct inotify_event *a, const struct inotify_event *b) {
    return a->wd == b->wd && a->len && b->len && strcmp(a->name, b->name) == 0;
}

void notify_drain(struct notify *notify, notify_handler *handle, void *context) {
    alignas(struct inotify_event) char buffer[1 << 16];
    // Counting first puts an end to the drain even while a writer keeps the queue full.
    int queued = 0;
    if (!notify || ioctl(notify->descriptor, FIONREAD, &queued) < 0) {
        return;
    }
    ssize_t length = 0;
    for (; queued > 0 && (length = read(notify->descriptor, buffer, sizeof buffer)) > 0;
         queued -= (int)length) {
        uint32_t mask = 0;
        for (const char *next = buffer; next < buffer + length;) {
            const struct inotify_event *event = (const void *)next;
            next += sizeof *event + event->len;
            mask |= event->mask;
            // Create, write and close come in a row, and one look at the file serves them all.
            if (next == buffer + length || !same_name(event, (const void *)next)) {
                dispatch(notify, event, mask, handle, context);
                mask = 0;
            }
        }
    }
}

static void let_go(struct notify *notify) {
    if (--notify->holders == 0) {
        free(notify);
    }
}

static void on_handle_closed(uv_handle_t *handle) {
    let_go(handle->data);
}

void notify_stop(struct notify *notify) {
    if (notify && !uv_is_closing((uv_handle_t *)&notify->readable)) {
        uv_close((uv_handle_t *)&notify->readable, on_handle_closed);
    }
}

static void leave_to_its_owner(void *watch) {
    (void)watch;
}

void notify_close(struct notify *notify) {
    if (!notify) {
        return;
    }
    // Stopping comes first: libuv takes the descriptor's number off the loop, even if by then it is
    // somebody else's.
    notify_stop(notify);
    close(notify->descriptor);
    tdestroy(notify->watches, leave_to_its_owner);
    let_go(notify);
}
