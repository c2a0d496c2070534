#include "os/libuv/notify_listener.h"

#include "alloc.h"
#include "os/notify_cookie.h"
#include "os/notify_style.h"
#include "os/path.h"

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

struct source {
    uv_fs_event_t handle;
    int id;
    char *folder;
};

struct call {
    void (*run)(struct listener *listener, struct call *call);
    const char *directory;
    int id;
    bool done;
};

struct listener {
    // These never change.
    char *root;
    struct notify_style style;
    char *cookie_prefix; // Tells its own cookies from those of other watchers.
    uv_thread_t thread;
    uv_async_t wake;

    // Only the thread touches these.
    uv_loop_t loop;
    uv_timer_t beat, cookie_timer;
    struct source **sources; // By id.
    size_t source_capacity;
    int lowest_free_id;
    uv_stat_t root_info;  // When its watch began.
    bool proven;          // A cookie has come back since then.
    size_t recent_events; // In this beat.
    bool lost;            // Events were, and the news does not say so yet.
    bool littered;        // A cookie could not be removed.
    uint64_t cookies;     // How many were dropped. Each bears its number.
    uint64_t awaited;     // The first that counts for the running flush; 0 while there is none.
    uint64_t serving;     // The last request that this flush covers.
    uint64_t give_up_at;
    bool is_last_lap;

    uv_mutex_t lock; // For the rest.
    uv_cond_t progress;
    uv_async_t *bell;
    struct call *call;
    struct listener_news news;
    uint64_t flushes_requested, flushes_done;
    int misses; // Only the thread writes it.
};

// With the lock held.
static void ring(struct listener *listener) {
    if (listener->bell) {
        uv_async_send(listener->bell);
    }
}

static void set_misses(struct listener *listener, int misses) {
    uv_mutex_lock(&listener->lock);
    listener->misses = misses < MOST_MISSES ? misses : MOST_MISSES;
    uv_mutex_unlock(&listener->lock);
}

static void admit_loss(struct listener *listener) {
    listener->lost = false;
    listener->recent_events = 0;
    uv_mutex_lock(&listener->lock);
    listener->news.overflowed = true;
    ring(listener);
    uv_mutex_unlock(&listener->lock);
}

static void end_flush(struct listener *listener, bool unsure) {
    listener->awaited = 0;
    uv_timer_stop(&listener->cookie_timer);
    uv_mutex_lock(&listener->lock);
    listener->news.unsure = listener->news.unsure || unsure;
    listener->flushes_done = listener->serving;
    uv_cond_broadcast(&listener->progress);
    ring(listener);
    uv_mutex_unlock(&listener->lock);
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

static void add_hint(struct listener *listener, const char *path, bool below) {
    uv_mutex_lock(&listener->lock);
    struct listener_news *news = &listener->news;
    const struct listener_hint *last = news->count ? &news->hints[news->count - 1] : NULL;
    bool is_full = news->count == FLOOD;
    if (!is_full && !(last && last->below == below && strcmp(last->path, path) == 0)) {
        news->hints = alloc_grow(news->hints, &news->capacity, news->count + 1, sizeof *last);
        news->hints[news->count++] = (struct listener_hint){alloc_string(path), below};
        ring(listener);
    }
    uv_mutex_unlock(&listener->lock);
    if (is_full) {
        lose_events(listener);
    }
}

static void free_source(uv_handle_t *handle) {
    struct source *source = (struct source *)handle;
    free(source->folder);
    free(source);
}

static void close_source(struct listener *listener, int id) {
    if (listener->sources[id]) {
        uv_close((uv_handle_t *)listener->sources[id], free_source);
        listener->sources[id] = NULL;
    }
    if (id >= FIRST_FREE_ID && id < listener->lowest_free_id) {
        listener->lowest_free_id = id;
    }
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status);

static void replace_all(char *text, char from, char to) {
    for (char *found = strchr(text, from); found; found = strchr(found + 1, from)) {
        *found = to;
    }
}

// Takes the place of the source that has this id. Returns the id or a libuv error.
static int open_source(struct listener *listener, int id, const char *folder) {
    struct source *source = alloc_zeroed(sizeof *source);
    *source = (struct source){.id = id, .folder = alloc_string(folder)};
    // libuv cuts an event's path short if the folder is a drive that ends in a forward slash.
    char *native = alloc_string(folder);
    replace_all(native, '/', listener->style.separator);
    uv_fs_event_init(&listener->loop, &source->handle);
    unsigned flags = listener->style.recursive ? UV_FS_EVENT_RECURSIVE : 0;
    int error = uv_fs_event_start(&source->handle, on_event, native, flags);
    free(native);
    close_source(listener, id);
    if (error) {
        uv_close((uv_handle_t *)source, free_source);
        return error;
    }
    listener->sources[id] = source;
    return id;
}

// Ends the flush if no cookie can be made, as in a read-only project.
static void drop_cookie(struct listener *listener) {
    char *folder = cookie_folder(listener->root);
    if (!listener->style.recursive && !listener->is_last_lap) {
        open_source(listener, COOKIE_FOLDER, folder);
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
    listener->is_last_lap = listener->style.recursive;
    uv_update_time(&listener->loop);
    listener->give_up_at = uv_now(&listener->loop) + COOKIE_PATIENCE_MS;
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

// All zeros if there is nothing to see.
static uv_stat_t look_at(const char *path) {
    uv_fs_t request;
    uv_stat_t info = {0};
    if (uv_fs_lstat(NULL, &request, path, NULL) == 0) {
        info = request.statbuf;
    }
    uv_fs_req_cleanup(&request);
    return info;
}

static const char *last_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// libuv gives a watched folder's own name for an event about that folder, or on Windows its path.
static bool is_about_itself(const struct source *source, const char *name, const char *path) {
    return path_is_absolute(name) ||
           (strcmp(name, last_name(source->folder)) == 0 && !look_at(path).st_mode);
}

static const char *from_root(const struct listener *listener, const char *path) {
    path += strlen(listener->root);
    return path + strspn(path, "/");
}

// Windows cannot finish deleting a folder while it is watched, and would repeat an error for ever.
static void end_source(struct listener *listener, struct source *source) {
    if (source->id != ROOT) {
        // Its id stays taken until it is given back.
        uv_fs_event_stop(&source->handle);
        if (source->id != COOKIE_FOLDER) {
            add_hint(listener, from_root(listener, source->folder), true);
        }
        return;
    }
    close_source(listener, ROOT);
    if (listener->proven) {
        lose_events(listener);
    } else {
        set_misses(listener, MOST_MISSES);
    }
}

static void take_event(struct listener *listener, struct source *source, const char *name,
                       int events) {
    char *path = alloc_format("%s/%s", source->folder, name);
    const char *own = listener->cookie_prefix;
    if (strncmp(last_name(name), own, strlen(own)) == 0) {
        take_cookie(listener, strtoul(last_name(name) + strlen(own), NULL, 10));
    } else if (is_about_itself(source, name, path)) {
        // Or else the name is that of something in it, which is gone: a rescan finds that too.
        end_source(listener, source);
    } else if (!cookie_is_named(last_name(name)) && source->id != COOKIE_FOLDER &&
               !listener->lost) {
        bool below = (events & UV_RENAME) || listener->style.merges_into_folders;
        add_hint(listener, from_root(listener, path), below);
    }
    free(path);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    struct listener *listener = handle->loop->data;
    struct source *source = (struct source *)handle;
    keep_beat(listener);
    if (status < 0) {
        end_source(listener, source);
        return;
    }
    if (!name || ++listener->recent_events == FLOOD) {
        lose_events(listener);
        return;
    }
    char *spelled = alloc_string(name);
    replace_all(spelled, listener->style.separator, '/');
    take_event(listener, source, spelled, events);
    free(spelled);
}

static void watch_root(struct listener *listener, struct call *call) {
    uv_stat_t info = look_at(listener->root);
    if (listener->sources[ROOT] && info.st_dev == listener->root_info.st_dev &&
        info.st_ino == listener->root_info.st_ino) {
        call->id = 0;
        return;
    }
    listener->root_info = info;
    listener->proven = false;
    listener->littered = true;
    close_source(listener, ROOT);
    call->id = open_source(listener, ROOT, listener->root);
}

static void watch_folder(struct listener *listener, struct call *call) {
    size_t id = (size_t)listener->lowest_free_id;
    while (id < listener->source_capacity && listener->sources[id]) {
        id++;
    }
    size_t had = listener->source_capacity;
    listener->sources =
        alloc_grow(listener->sources, &listener->source_capacity, id + 1, sizeof(struct source *));
    memset(listener->sources + had, 0, (listener->source_capacity - had) * sizeof(struct source *));
    listener->lowest_free_id = (int)id;
    call->id = open_source(listener, (int)id, call->directory);
}

static void unwatch(struct listener *listener, struct call *call) {
    close_source(listener, call->id);
}

static void shut_down(struct listener *listener, struct call *call) {
    (void)call;
    for (size_t id = 0; id < listener->source_capacity; id++) {
        close_source(listener, (int)id);
    }
    sweep_if_littered(listener);
    uv_close((uv_handle_t *)&listener->beat, NULL);
    uv_close((uv_handle_t *)&listener->cookie_timer, NULL);
    uv_close((uv_handle_t *)&listener->wake, NULL);
}

static void on_wake(uv_async_t *wake) {
    struct listener *listener = wake->loop->data;
    uv_mutex_lock(&listener->lock);
    struct call *call = listener->call;
    uint64_t request = listener->flushes_requested;
    uv_mutex_unlock(&listener->lock);
    if (request > listener->serving) {
        begin_flush(listener, request);
    }
    if (call) {
        call->run(listener, call);
        uv_mutex_lock(&listener->lock);
        call->done = true;
        listener->call = NULL;
        uv_cond_broadcast(&listener->progress);
        uv_mutex_unlock(&listener->lock);
    }
}

// Runs it on the thread, and returns the id that it leaves.
static int make_call(struct listener *listener, struct call call) {
    uv_mutex_lock(&listener->lock);
    while (listener->call) {
        uv_cond_wait(&listener->progress, &listener->lock);
    }
    listener->call = &call;
    uv_async_send(&listener->wake);
    while (!call.done) {
        uv_cond_wait(&listener->progress, &listener->lock);
    }
    uv_mutex_unlock(&listener->lock);
    return call.id;
}

static void run_loop(void *loop) {
    uv_run(loop, UV_RUN_DEFAULT);
}

static void free_listener(struct listener *listener) {
    uv_loop_close(&listener->loop);
    uv_cond_destroy(&listener->progress);
    uv_mutex_destroy(&listener->lock);
    listener_free_news(&listener->news);
    free(listener->sources);
    free(listener->cookie_prefix);
    free(listener->root);
    free(listener);
}

struct listener *listener_start(const char *root, uv_async_t *bell) {
    struct listener *listener = alloc_zeroed(sizeof *listener);
    if (uv_loop_init(&listener->loop) < 0) {
        free(listener);
        return NULL;
    }
    listener->loop.data = listener;
    listener->root = alloc_string(root);
    listener->style = notify_style();
    listener->cookie_prefix =
        alloc_format(COOKIE_PREFIX "%x-%x-", (unsigned)uv_os_getpid(), (unsigned)uv_hrtime());
    listener->bell = bell;
    listener->lowest_free_id = FIRST_FREE_ID;
    listener->source_capacity = FIRST_FREE_ID;
    listener->sources = alloc_zeroed(FIRST_FREE_ID * sizeof(struct source *));
    uv_mutex_init(&listener->lock);
    uv_cond_init(&listener->progress);
    uv_timer_init(&listener->loop, &listener->beat);
    uv_timer_init(&listener->loop, &listener->cookie_timer);
    uv_async_init(&listener->loop, &listener->wake, on_wake);
    if (uv_thread_create(&listener->thread, run_loop, &listener->loop) < 0) {
        shut_down(listener, NULL);
        run_loop(&listener->loop);
        free_listener(listener);
        return NULL;
    }
    return listener;
}

static void await_flush(struct listener *listener) {
    uv_mutex_lock(&listener->lock);
    while (listener->flushes_done < listener->flushes_requested) {
        uv_cond_wait(&listener->progress, &listener->lock);
    }
    uv_mutex_unlock(&listener->lock);
}

int listener_watch(struct listener *listener, const char *directory) {
    if (strcmp(directory, listener->root) != 0) {
        return listener->style.recursive
                   ? COVERED
                   : make_call(listener, (struct call){watch_folder, .directory = directory});
    }
    int started = make_call(listener, (struct call){.run = watch_root});
    if (started == ROOT) {
        // The caller lists the root next, and counts on events for whatever that misses.
        listener_flush(listener);
        await_flush(listener);
    }
    return started < 0 ? started : ROOT;
}

void listener_unwatch(struct listener *listener, int id) {
    if (id != COVERED) {
        make_call(listener, (struct call){unwatch, .id = id});
    }
}

void listener_flush(struct listener *listener) {
    uv_mutex_lock(&listener->lock);
    listener->flushes_requested++;
    uv_async_send(&listener->wake);
    uv_mutex_unlock(&listener->lock);
}

bool listener_is_flushed(struct listener *listener) {
    uv_mutex_lock(&listener->lock);
    bool flushed = listener->flushes_done == listener->flushes_requested;
    uv_mutex_unlock(&listener->lock);
    return flushed;
}

bool listener_is_deaf(struct listener *listener) {
    uv_mutex_lock(&listener->lock);
    bool deaf = listener->misses == MOST_MISSES;
    uv_mutex_unlock(&listener->lock);
    return deaf;
}

bool listener_has_news(struct listener *listener) {
    uv_mutex_lock(&listener->lock);
    bool any = listener->news.count || listener->news.overflowed;
    uv_mutex_unlock(&listener->lock);
    return any;
}

struct listener_news listener_take(struct listener *listener) {
    uv_mutex_lock(&listener->lock);
    struct listener_news news = listener->news;
    listener->news = (struct listener_news){0};
    uv_mutex_unlock(&listener->lock);
    return news;
}

void listener_free_news(struct listener_news *news) {
    for (size_t i = 0; i < news->count; i++) {
        free(news->hints[i].path);
    }
    free(news->hints);
}

void listener_silence(struct listener *listener) {
    uv_mutex_lock(&listener->lock);
    listener->bell = NULL;
    uv_mutex_unlock(&listener->lock);
}

void listener_stop(struct listener *listener) {
    make_call(listener, (struct call){.run = shut_down});
    uv_thread_join(&listener->thread);
    free_listener(listener);
}
