#include "os/libuv/notify_listener.h"

#include "alloc.h"
#include "os/libuv/notify_sources.h"
#include "os/libuv/notify_thread.h"
#include "os/notify_cookie.h"

enum {
    // libuv hides that FSEvents or inotify has dropped events. They do so in a flood, so this many
    // in one beat count as an overflow.
    FLOOD = 4096,
    BEAT_MS = 1000,
    // A rescan that no check waits for is put off until a beat has fewer events than this.
    CALM = 100,
    // FSEvents holds events back for 50 ms. Half of a check's usual time is left for the rescan.
    COOKIE_PATIENCE_MS = 250,
    COOKIE_RETRY_MS = 25,
    // After this many flushes with no cookie back, not even a late one, none is waited for.
    MOST_MISSES = 3,
};

// Ids of watches. The rest are for folders that have a source of their own.
enum {
    ROOT = 1,
    COVERED,       // By the root's recursive watch.
    COOKIE_FOLDER, // Git may ignore it, and then nobody else watches it.
    FIRST_FREE_ID
};

struct listener {
    // These never change.
    char *root;
    bool recursive;
    char *cookie_prefix; // Tells its own cookies from those of other watchers.
    struct mailbox *mailbox;
    struct loop_thread thread;
    uv_async_t flush_request;

    // Only the thread touches these.
    struct sources sources;
    uv_timer_t beat, cookie_timer;
    bool proven;          // A cookie has come back since the root's watch began.
    size_t recent_events; // In this beat.
    bool lost;            // Events were, and the news does not say so yet.
    bool littered;        // A cookie could not be removed.
    uint64_t cookies;     // How many were dropped. Each bears its number.
    uint64_t awaited;     // The first that counts for the running flush; 0 while there is none.
    uint64_t serving;     // The last request that this flush covers.
    uint64_t give_up_at;
    bool is_last_lap;
    int misses;
};

static void set_misses(struct listener *listener, int misses) {
    listener->misses = misses < MOST_MISSES ? misses : MOST_MISSES;
    mailbox_set_deaf(listener->mailbox, listener->misses == MOST_MISSES);
}

static void admit_loss(struct listener *listener) {
    listener->lost = false;
    listener->recent_events = 0;
    mailbox_post_overflow(listener->mailbox);
}

static void end_flush(struct listener *listener, bool unsure) {
    listener->awaited = 0;
    uv_timer_stop(&listener->cookie_timer);
    mailbox_end_flush(listener->mailbox, listener->serving, unsure);
}

static void on_beat(uv_timer_t *timer) {
    struct listener *listener = timer->loop->data;
    if (listener->recent_events < CALM) {
        uv_timer_stop(timer);
        if (listener->lost) {
            admit_loss(listener);
        }
    }
    listener->recent_events = 0;
}

static void keep_beat(struct listener *listener) {
    if (!uv_is_active((uv_handle_t *)&listener->beat)) {
        uv_timer_start(&listener->beat, on_beat, BEAT_MS, BEAT_MS);
    }
}

static void lose_events(struct listener *listener) {
    listener->lost = true;
    keep_beat(listener);
    // The cookie may be among them, and the rescan will find more than it could prove.
    if (listener->awaited) {
        admit_loss(listener);
        end_flush(listener, false);
    }
}

// Ends the flush if no cookie can be made, as in a read-only project.
static void drop_cookie(struct listener *listener) {
    char *folder = cookie_folder(listener->root);
    if (!listener->recursive) {
        sources_open(&listener->sources, COOKIE_FOLDER, folder);
    }
    char *name = alloc_format("%s%lu", listener->cookie_prefix, (unsigned long)++listener->cookies);
    if (!cookie_drop(folder, name, &listener->littered)) {
        set_misses(listener, MOST_MISSES);
        end_flush(listener, true);
    }
    free(name);
    free(folder);
}

static void on_cookie_overdue(uv_timer_t *timer) {
    struct listener *listener = timer->loop->data;
    if (uv_now(timer->loop) >= listener->give_up_at) {
        set_misses(listener, listener->misses + 1);
        end_flush(listener, true);
    } else if (!listener->proven) {
        drop_cookie(listener); // FSEvents starts in its own time, and may have missed the last.
    }
}

static void sweep_if_littered(struct listener *listener) {
    if (listener->littered) {
        listener->littered = false;
        cookie_sweep(listener->root);
    }
}

static void begin_flush(struct listener *listener, uint64_t request) {
    listener->serving = request;
    if (listener->lost) {
        admit_loss(listener);
        end_flush(listener, false);
        return;
    }
    sweep_if_littered(listener);
    listener->awaited = listener->cookies + 1;
    // Separate watches may each have one batch on its way and another waiting behind it.
    listener->is_last_lap = listener->recursive;
    uv_update_time(&listener->thread.loop);
    listener->give_up_at = uv_now(&listener->thread.loop) + COOKIE_PATIENCE_MS;
    uv_timer_start(&listener->cookie_timer, on_cookie_overdue, COOKIE_RETRY_MS, COOKIE_RETRY_MS);
    drop_cookie(listener);
    if (listener->awaited && listener->misses == MOST_MISSES) {
        end_flush(listener, true);
    }
}

static void take_cookie(struct listener *listener, uint64_t number) {
    // Nobody waited for the watch to start, so it may have missed what a scan missed too.
    bool started_late = !listener->proven && listener->misses > 0;
    listener->proven = true;
    set_misses(listener, 0);
    if (started_late) {
        lose_events(listener);
    } else if (listener->awaited && number >= listener->awaited && listener->is_last_lap) {
        end_flush(listener, false);
    } else if (listener->awaited && number >= listener->awaited) {
        listener->is_last_lap = true;
        listener->awaited = listener->cookies + 1;
        drop_cookie(listener);
    }
}

static const char *from_root(const struct listener *listener, const char *path) {
    path += strlen(listener->root);
    return path + strspn(path, "/");
}

static void take_change(struct listener *listener, int id, const char *path, bool below) {
    const char *name = strrchr(path, '/') + 1;
    size_t own_length = strlen(listener->cookie_prefix);
    if (strncmp(name, listener->cookie_prefix, own_length) == 0) {
        take_cookie(listener, strtoul(name + own_length, NULL, 10));
    } else if (!cookie_is_named(name) && id != COOKIE_FOLDER && !listener->lost) {
        if (!mailbox_post_hint(listener->mailbox, from_root(listener, path), below)) {
            lose_events(listener);
        }
    }
}

// FSEvents may begin with the making of the root itself, which is no sign of a fault.
static void take_end(struct listener *listener, int id, const char *folder, bool failed) {
    if (id != ROOT) {
        take_change(listener, id, folder, true);
    } else if (failed && !listener->proven) {
        set_misses(listener, MOST_MISSES); // A rescan now would start it, to fail again.
    } else {
        lose_events(listener);
    }
}

static void take_news(void *context, int id, enum source_news news, const char *path) {
    struct listener *listener = context;
    keep_beat(listener);
    if (news == SOURCE_ENDED || news == SOURCE_FAILED) {
        take_end(listener, id, path, news == SOURCE_FAILED);
    } else if (news == SOURCE_OVERFLOWED || ++listener->recent_events == FLOOD) {
        lose_events(listener);
    } else {
        take_change(listener, id, path, news == SOURCE_CHANGED_BELOW);
    }
}

static void on_flush_requested(uv_async_t *handle) {
    struct listener *listener = handle->loop->data;
    uint64_t request = mailbox_last_request(listener->mailbox);
    if (request > listener->serving) {
        begin_flush(listener, request);
    }
}

// Returns 0 if it is watched already.
static int watch_root(void *context, const void *root) {
    struct listener *listener = context;
    int started = sources_open(&listener->sources, ROOT, root);
    if (started) {
        listener->proven = false;
        listener->littered = true; // By an engine that was killed, perhaps.
    }
    return started;
}

static int watch_folder(void *sources, const void *folder) {
    return sources_open(sources, sources_free_id(sources), folder);
}

static int unwatch(void *sources, const void *id) {
    sources_close(sources, *(const int *)id);
    return 0;
}

static int set_up(void *context, const void *nothing) {
    (void)nothing;
    struct listener *listener = context;
    uv_loop_t *loop = &listener->thread.loop;
    loop->data = listener;
    listener->sources = (struct sources){
        .loop = loop,
        .style = notify_style(),
        .handle = take_news,
        .context = listener,
        .first_free_id = FIRST_FREE_ID,
    };
    uv_timer_init(loop, &listener->beat);
    uv_timer_init(loop, &listener->cookie_timer);
    return uv_async_init(loop, &listener->flush_request, on_flush_requested);
}

static int shut_down(void *context, const void *nothing) {
    (void)nothing;
    struct listener *listener = context;
    sources_close_all(&listener->sources);
    sweep_if_littered(listener);
    uv_close((uv_handle_t *)&listener->beat, NULL);
    uv_close((uv_handle_t *)&listener->cookie_timer, NULL);
    uv_close((uv_handle_t *)&listener->flush_request, NULL);
    return 0;
}

struct listener *listener_start(const char *root, struct mailbox *mailbox) {
    struct listener *listener = alloc_zeroed(sizeof *listener);
    if (!loop_thread_start(&listener->thread)) {
        free(listener);
        return NULL;
    }
    listener->root = alloc_string(root);
    listener->recursive = notify_style().recursive;
    listener->cookie_prefix =
        alloc_format(COOKIE_PREFIX "%x-%x-", (unsigned)uv_os_getpid(), (unsigned)uv_hrtime());
    listener->mailbox = mailbox;
    loop_thread_call(&listener->thread, set_up, listener, NULL);
    return listener;
}

int listener_watch(struct listener *listener, const char *directory) {
    bool is_root = strcmp(directory, listener->root) == 0;
    if (!is_root && listener->recursive) {
        return COVERED;
    }
    if (!is_root) {
        return loop_thread_call(&listener->thread, watch_folder, &listener->sources, directory);
    }
    int started = loop_thread_call(&listener->thread, watch_root, listener, directory);
    if (started == ROOT) {
        // The caller lists the root next, and counts on events for whatever that misses.
        listener_flush(listener);
        mailbox_await_flush(listener->mailbox);
    }
    return started < 0 ? started : ROOT;
}

void listener_unwatch(struct listener *listener, int id) {
    if (id != COVERED) {
        loop_thread_call(&listener->thread, unwatch, &listener->sources, &id);
    }
}

void listener_flush(struct listener *listener) {
    mailbox_request_flush(listener->mailbox);
    uv_async_send(&listener->flush_request);
}

void listener_stop(struct listener *listener) {
    loop_thread_call(&listener->thread, shut_down, listener, NULL);
    loop_thread_stop(&listener->thread);
    free(listener->cookie_prefix);
    free(listener->root);
    free(listener);
}
