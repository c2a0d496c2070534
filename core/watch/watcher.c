#include "watch/watcher.h"

#include <sys/stat.h>

#include "alloc.h"
#include "stat/version.h"
#include "watch/filter.h"
#include "watch/hint.h"
#include "watch/scanner.h"

enum {
    // A scan that outlasts the interval is followed by a pause of this many times its own length.
    POLL_BACKOFF = 4,
    // Files are stamped from a clock that trails the real one by up to two ticks of the kernel's.
    FILE_CLOCK_LAG_NS = 20000000,
};

// Of events, after files have changed without any.
struct doubt {
    size_t known;       // So many did. Unless it is 0, the next barrier scans to look for more.
    bool is_repeated;   // It has happened to more than one file.
    size_t on_trial;    // `known`, for the running barrier.
    uint64_t explained; // The journal's `total` if that one finds no more.
    bool is_borne_out;  // One has.
};

struct watcher {
    struct scanner scanner; // First, so that a scanner can be cast to its watcher.
    struct view view;
    struct watcher_options options;
    uv_timer_t timer; // Starts a barrier when it is time to poll.

    bool has_events;   // The system gave it a `notify` at the start.
    bool crawled;      // The first round has ended.
    bool too_large;    // It passed `max_files`, and has given up for good.
    bool closing;      // No callback may run any more.
    bool timer_closed; // The loop has let go of `timer`.

    struct doubt doubt;

    bool root_missing;
    uint64_t root_inode; // With the scanner's `root_device`. Both are 0 while it is missing.
    size_t recoveries;   // How often the whole tree had to be scanned again.

    // Tickets count from 1, and announced <= synced <= covered <= requested.
    uint64_t requested; // The last ticket handed out.
    uint64_t covered;   // The last that the running barrier includes.
    uint64_t synced;    // The last whose barrier has ended.
    uint64_t announced; // The last that on_synced has been given.

    bool flushing;                // The running round waits for events that are on their way.
    bool in_barrier;              // The running round is one.
    int64_t barrier_wall_time;    // A file written since the latest began is not dated before this.
    uint64_t barrier_start;       // uv_hrtime() when the latest began.
    uint64_t barrier_duration_ms; // Of the last that has ended.
    uint64_t changes_announced;   // The journal's `total` when on_change last ran.
};

static void on_timer(uv_timer_t *handle);

static bool is_busy(const struct watcher *watcher) {
    return watcher->scanner.jobs > 0 || watcher->flushing;
}

static struct directory *root_of(const struct watcher *watcher) {
    return watcher->view.tree.root->directory;
}

static bool will_scan_everything(const struct watcher *watcher) {
    return root_of(watcher)->queued && !root_of(watcher)->shallow;
}

static void recover(struct watcher *watcher) {
    if (!will_scan_everything(watcher)) {
        watcher->recoveries++;
    }
    view_queue(&watcher->view, root_of(watcher));
}

static void take_event(void *context, enum notify_kind kind, struct notify_watch *watch,
                       const char *name) {
    struct watcher *watcher = context;
    struct directory *directory = (struct directory *)watch;
    if (kind == NOTIFY_WRITTEN || kind == NOTIFY_TOUCHED) {
        view_examine(&watcher->view, directory, name, kind == NOTIFY_WRITTEN);
    } else if (kind == NOTIFY_HINT_AT || kind == NOTIFY_HINT_BELOW) {
        hint_follow(&watcher->view, name, kind == NOTIFY_HINT_BELOW);
    } else if (kind == NOTIFY_ACCESS) {
        watcher->view.lapses++;
    } else if (kind == NOTIFY_UNSURE) {
        view_queue(&watcher->view, root_of(watcher));
    } else if (kind == NOTIFY_OVERFLOW || !directory->node->parent) {
        recover(watcher);
    } else if (kind == NOTIFY_DROPPED) {
        view_queue(&watcher->view, directory);
    }
}

// The kernel says nothing when a parent of the root is renamed, nor when the root is deleted while
// it is some process's working directory. Returns whether the root is now another directory.
static bool identify_root(struct watcher *watcher) {
    char root[TREE_PATH_SIZE];
    tree_folder_path(watcher->view.tree.root, root);
    uv_stat_t info;
    watcher->root_missing = version_stat(root, &info) < 0;
    if (watcher->root_missing) {
        info.st_dev = info.st_ino = 0;
    }
    bool replaced =
        info.st_dev != watcher->scanner.root_device || info.st_ino != watcher->root_inode;
    watcher->scanner.root_device = info.st_dev;
    watcher->root_inode = info.st_ino;
    return replaced;
}

static void queue_unwatched(struct view *view) {
    LIST_EACH(directory, &view->unwatched, directory, in_unwatched) {
        const struct node *parent = directory->node->parent;
        if (!parent || !parent->directory->unwatched) {
            view_queue(view, directory);
        }
    }
}

// Polling would gain nothing if only read files go unnoticed, for those are checked directly.
static bool distrusts_events(const struct watcher *watcher) {
    return watcher->doubt.is_repeated && watcher->doubt.is_borne_out;
}

static bool is_deaf(const struct watcher *watcher) {
    return !watcher->too_large &&
           (distrusts_events(watcher) || notify_is_deaf(watcher->view.notify));
}

// Unreadable directories alone are not worth waking up for.
static bool needs_polling(const struct watcher *watcher) {
    LIST_EACH(directory, &watcher->view.unwatched, directory, in_unwatched) {
        if (!directory->error) {
            return true;
        }
    }
    return is_deaf(watcher);
}

static void schedule_poll(struct watcher *watcher) {
    uint64_t interval = watcher->options.poll_interval_ms;
    if (interval && needs_polling(watcher) && !uv_is_active((uv_handle_t *)&watcher->timer)) {
        uint64_t duration = watcher->barrier_duration_ms;
        uv_timer_start(&watcher->timer, on_timer,
                       duration > interval ? duration * POLL_BACKOFF : interval, 0);
    }
}

static void end_round(struct watcher *watcher) {
    if (watcher->in_barrier) {
        watcher->in_barrier = false;
        watcher->synced = watcher->covered;
        watcher->scanner.last_barrier = watcher->barrier_wall_time;
        watcher->barrier_duration_ms = (uv_hrtime() - watcher->barrier_start) / 1000000;
    }
    if (watcher->doubt.on_trial && watcher->view.journal.total > watcher->doubt.explained) {
        watcher->doubt.is_borne_out = true;
    }
    watcher->doubt.on_trial = 0;
    if (!watcher->view.unwatched.first) {
        watcher->scanner.shortage = SHORT_OF_NOTHING;
    }
    watcher->crawled = true;
    watcher->too_large = watcher->too_large || scanner_over_limit(&watcher->scanner);
    if (watcher->too_large) {
        view_clear(&watcher->view);
    } else {
        notify_listen(watcher->view.notify, true);
    }
    schedule_poll(watcher);
}

static void prepare_barrier(struct watcher *watcher) {
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    watcher->barrier_wall_time =
        now.tv_sec * 1000000000 + (int64_t)now.tv_usec * 1000 - FILE_CLOCK_LAG_NS;
    watcher->barrier_start = uv_hrtime();
    watcher->in_barrier = true;
    watcher->covered = watcher->requested;
    uv_timer_stop(&watcher->timer);
    if (!watcher->too_large) {
        if (identify_root(watcher) || watcher->doubt.known) {
            recover(watcher);
        } else if (distrusts_events(watcher)) {
            view_queue(&watcher->view, root_of(watcher));
        }
        watcher->doubt.on_trial = watcher->doubt.known;
        watcher->doubt.known = 0;
        view_refresh_repositories(&watcher->view);
        queue_unwatched(&watcher->view);
    }
}

static void work_off_events(struct watcher *watcher) {
    notify_drain(watcher->view.notify, take_event, watcher);
    watcher->doubt.explained = watcher->view.journal.total + watcher->doubt.on_trial;
    scanner_run(&watcher->scanner, watcher->options.patience_ns);
    if (is_busy(watcher)) {
        notify_listen(watcher->view.notify, false);
    } else {
        end_round(watcher);
    }
}

static void start_round(struct watcher *watcher, bool barrier) {
    watcher->view.uncovered_at = VIEW_ALWAYS_QUIET;
    if (barrier) {
        prepare_barrier(watcher);
        watcher->flushing = !will_scan_everything(watcher) && !notify_flush(watcher->view.notify);
    }
    if (!watcher->flushing) {
        work_off_events(watcher);
    }
}

// Runs the callbacks that are due, and the barrier for tickets that came too late for the last one.
static void follow_up(struct watcher *watcher) {
    const struct watcher_options *options = &watcher->options;
    while (!watcher->closing) {
        if (watcher->announced < watcher->synced) {
            options->on_synced(options->context, ++watcher->announced);
        } else if (!is_busy(watcher) && watcher->synced < watcher->requested) {
            start_round(watcher, true);
        } else if (!is_busy(watcher) && watcher->changes_announced < watcher->view.journal.total) {
            watcher->changes_announced = watcher->view.journal.total;
            options->on_change(options->context);
        } else {
            break;
        }
    }
}

static void on_events_queued(void *context) {
    struct watcher *watcher = context;
    if (watcher->flushing) {
        watcher->flushing = false;
        work_off_events(watcher);
    } else {
        start_round(watcher, false);
    }
    follow_up(watcher);
}

static void on_timer(uv_timer_t *handle) {
    if (!is_busy(handle->data)) {
        start_round(handle->data, true);
        follow_up(handle->data);
    }
}

static void free_when_unused(struct watcher *watcher) {
    if (watcher->timer_closed && !is_busy(watcher)) {
        view_free(&watcher->view);
        free(watcher);
    }
}

static void on_scanner_idle(struct scanner *scanner) {
    struct watcher *watcher = (struct watcher *)scanner;
    if (watcher->closing) {
        free_when_unused(watcher);
    } else {
        end_round(watcher);
        follow_up(watcher);
    }
}

static void on_timer_closed(uv_handle_t *handle) {
    struct watcher *watcher = handle->data;
    watcher->timer_closed = true;
    free_when_unused(watcher);
}

static struct watcher *new_watcher(uv_loop_t *loop, const char *root,
                                   const struct watcher_options *options) {
    struct watcher *watcher = alloc_zeroed(sizeof *watcher);
    watcher->options = *options;
    view_init(&watcher->view, root, options->skipped_names, options->use_git);
    watcher->scanner = (struct scanner){
        .loop = loop,
        .view = &watcher->view,
        .max_watches = options->max_watches,
        .max_files = options->max_files,
        .on_idle = on_scanner_idle,
        .last_barrier = VIEW_ALWAYS_QUIET,
    };
    if (!options->polling) {
        watcher->view.notify = notify_open(loop, root, on_events_queued, watcher);
    }
    watcher->has_events = watcher->view.notify != NULL;
    uv_timer_init(loop, &watcher->timer);
    watcher->timer.data = watcher;
    return watcher;
}

int watcher_open(struct watcher **opened, uv_loop_t *loop, const char *root,
                 const struct watcher_options *options) {
    char *resolved = NULL;
    uv_stat_t info;
    int error = path_real(root, &resolved);
    if (!error) {
        error = version_stat(resolved, &info);
    }
    if (!error && !S_ISDIR(info.st_mode)) {
        error = UV_ENOTDIR;
    }
    if (!error) {
        *opened = new_watcher(loop, resolved, options);
        identify_root(*opened);
        scanner_run(&(*opened)->scanner, 0);
    }
    free(resolved);
    return error;
}

uint64_t watcher_sync(struct watcher *watcher) {
    if (is_busy(watcher)) {
        return ++watcher->requested;
    }
    start_round(watcher, true);
    if (!is_busy(watcher)) {
        return 0;
    }
    watcher->covered = ++watcher->requested;
    return watcher->covered;
}

struct journal *watcher_journal(struct watcher *watcher) {
    return &watcher->view.journal;
}

void watcher_forget(struct watcher *watcher, uint64_t revision) {
    journal_forget(&watcher->view.journal, &watcher->view.tree, revision);
}

const char *watcher_relative_path(const struct watcher *watcher, const struct node *node,
                                  char buffer[TREE_PATH_SIZE]) {
    tree_path(node, buffer);
    return node->parent ? buffer + strlen(watcher->view.tree.root->name) + 1 : ".";
}

bool watcher_unnoticed(const struct watcher *watcher, const char *relative, uint64_t *version) {
    const struct node *node = tree_find_path(&watcher->view.tree, relative);
    if (!node || !node->version || node->hidden || node->parent->directory->unwatched ||
        is_deaf(watcher)) {
        return false;
    }
    char path[TREE_PATH_SIZE];
    tree_path(node, path);
    uv_stat_t info;
    int error = version_lstat(path, &info);
    *version = error ? VERSION_ABSENT : version_digest(&info);
    if (error) {
        return version_is_absence(error);
    }
    // A write through another hard link raises its event under that name.
    return info.st_nlink == 1 && *version != node->version;
}

static bool is_watched_from_root(const struct node *node) {
    for (const struct node *folder = node->parent; folder; folder = folder->parent) {
        if (!folder->directory->watch.id) {
            return false;
        }
    }
    return true;
}

bool watcher_covers(const struct watcher *watcher, const char *relative, const char *token,
                    uint64_t revision) {
    if (!notify_is_exact() || is_deaf(watcher)) {
        return false;
    }
    const struct node *node = tree_find_path(&watcher->view.tree, relative);
    if (!node || !node->version || node->hidden || !is_watched_from_root(node) ||
        (node->latest && node->latest->revision > revision)) {
        return false;
    }
    char path[TREE_PATH_SIZE];
    tree_path(node, path);
    uv_stat_t info;
    if (version_lstat(path, &info) < 0 || !S_ISREG(info.st_mode) || info.st_nlink != 1) {
        return false;
    }
    char found[VERSION_TOKEN_SIZE];
    found[version_token(&info, found)] = '\0';
    return version_digest(&info) == node->version && strcmp(found, token) == 0;
}

uint64_t watcher_lapses(const struct watcher *watcher) {
    return watcher->view.lapses;
}

void watcher_doubt_events(struct watcher *watcher, size_t known, bool is_repeated) {
    watcher->view.lapses++;
    watcher->doubt.known = known;
    watcher->doubt.is_repeated = watcher->doubt.is_repeated || is_repeated;
}

bool watcher_ignores(struct watcher *watcher, const char *relative) {
    return filter_ignores(&watcher->view.tree, relative);
}

// A directory can also lack a watch for a moment, because it was moved or deleted in mid-scan. That
// has no reason here, and is no news.
static const char *scan_reason(const struct watcher *watcher) {
    if (!watcher->has_events) {
        return watcher->options.polling ? "polling" : "kernel_instances";
    }
    static const char *const reasons[] = {[SHORT_OF_NOTHING] = NULL,
                                          [SHORT_OF_BUDGET] = "max_watches",
                                          [SHORT_OF_KERNEL_WATCHES] = "kernel_watches",
                                          [SHORT_OF_EVENTS] = "no_events",
                                          [SHORT_OF_OTHERS_EVENTS] = "shared_mount"};
    return reasons[watcher->scanner.shortage];
}

struct watcher_status watcher_status(const struct watcher *watcher) {
    const struct view *view = &watcher->view;
    const char *state = watcher->crawled ? "ready" : "crawling";
    struct watcher_status status = {
        .state = watcher->too_large ? "too_large" : state,
        .backend = watcher->has_events && !root_of(watcher)->shared ? notify_backend() : "polling",
        .files = view->files,
        .directories = view->directories,
        .watches = notify_count(view->notify),
        .recoveries = watcher->recoveries,
        .history = view->journal.count,
        .root_missing = watcher->root_missing,
    };
    LIST_EACH(directory, &view->unwatched, directory, in_unwatched) {
        if (!directory->error && !status.root_missing && scan_reason(watcher)) {
            status.scanned++;
        }
        if (directory->error && status.unreadable++ == 0) {
            status.unreadable_example = directory->node;
            status.unreadable_error = directory->error;
        }
    }
    status.scan_reason = status.scanned ? scan_reason(watcher) : NULL;
    if (is_deaf(watcher) && !status.root_missing && !root_of(watcher)->unwatched) {
        status.backend = "polling";
        status.scanned = status.directories - status.unreadable;
        status.scan_reason = "no_events";
    }
    LIST_EACH(repository, &view->repositories, repository, link) {
        const struct scope *scope = &repository->scope;
        if (!status.git_error && (scope->error || scope->tracked.damaged)) {
            status.git_error = scope->error ? scope->error : "git's index cannot be read";
        }
    }
    return status;
}

void watcher_close(struct watcher *watcher) {
    watcher->closing = watcher->scanner.stopped = true;
    watcher->flushing = false;
    uv_close((uv_handle_t *)&watcher->timer, on_timer_closed);
    notify_stop(watcher->view.notify);
}
