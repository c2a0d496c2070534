#include "system_events.h"

#include <ctype.h>
#include <dirent.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>
#include <uv.h>

#include "alloc.h"
#include "os/notify_cookie.h"
#include "os/notify_style.h"

struct system_events system_events;

// The linker's --wrap gives these their names.
// NOLINTBEGIN(bugprone-reserved-identifier)
int __real_uv_fs_event_start(uv_fs_event_t *, uv_fs_event_cb, const char *, unsigned);
int __real_uv_fs_lstat(uv_loop_t *, uv_fs_t *, const char *, uv_fs_cb);
void __real_uv_close(uv_handle_t *, uv_close_cb);

struct stream {
    uv_poll_t readable;
    uv_timer_t hold;
    int inotify;
    uv_fs_event_t *handle; // NULL once it is closed.
    uv_fs_event_cb callback;
    char *root;
    char **folders; // By watch descriptor, from the root, each ending in a slash.
    size_t capacity;
    int count;
};

// Each thread that takes events has one recursive watch at most.
static _Thread_local struct stream *current;

struct notify_style notify_style(void) {
    enum played_system system = system_events.system;
    return (struct notify_style){.name = "played",
                                 .prefix = system == PLAY_WINDOWS ? "\\\\?\\" : "",
                                 .recursive = system != PLAY_NOTHING,
                                 .merges_into_folders = system == PLAY_MACOS,
                                 .separator = system == PLAY_WINDOWS ? '\\' : '/'};
}

static void replace_all(char *text, char from, char to) {
    for (; *text; text++) {
        *text = (char)(*text == from ? to : *text);
    }
}

// Takes `folder` over.
static void watch_below(struct stream *stream, char *folder) {
    char *path = alloc_format("%s/%s", stream->root, folder);
    path[strlen(path) - 1] = '\0';
    int id = inotify_add_watch(stream->inotify, path,
                               IN_CREATE | IN_DELETE | IN_MOVE | IN_MODIFY | IN_ATTRIB |
                                   IN_MOVE_SELF | IN_DELETE_SELF | IN_ONLYDIR | IN_DONT_FOLLOW);
    DIR *listing = id > 0 ? opendir(path) : NULL;
    free(path);
    if (id < 0) {
        free(folder);
        return;
    }
    size_t had = stream->capacity;
    stream->folders =
        alloc_grow(stream->folders, &stream->capacity, (size_t)id + 1, sizeof(char *));
    memset(stream->folders + had, 0, (stream->capacity - had) * sizeof(char *));
    free(stream->folders[id]);
    stream->folders[id] = alloc_string(folder);
    for (struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        if (entry->d_type == DT_DIR && strcmp(entry->d_name, ".") != 0 &&
            strcmp(entry->d_name, "..") != 0) {
            watch_below(stream, alloc_format("%s%s/", folder, entry->d_name));
        }
    }
    if (listing) {
        closedir(listing);
    }
    free(folder);
}

static void emit(struct stream *stream, const char *name, int events) {
    char *spelled = alloc_string(name);
    for (char *at = spelled; system_events.folds_case && *at && !cookie_is_named(at); at++) {
        *at = (char)toupper(*at);
    }
    replace_all(spelled, '/', notify_style().separator);
    if (stream->handle) {
        stream->callback(stream->handle, spelled, events, 0);
    }
    free(spelled);
}

static void emit_folder(struct stream *stream, const char *folder) {
    char *name = alloc_string(folder);
    name[strlen(name) - 1] = '\0';
    emit(stream, name, UV_CHANGE);
    free(name);
}

static void emit_root(struct stream *stream) {
    bool is_windows = system_events.system == PLAY_WINDOWS;
    char *name = is_windows ? alloc_format("%s%s", notify_style().prefix, stream->root)
                            : alloc_string(strrchr(stream->root, '/') + 1);
    stream->callback(stream->handle, name, is_windows ? UV_RENAME : UV_CHANGE, 0);
    free(name);
}

static void play_entry(struct stream *stream, const struct inotify_event *event) {
    char *folder = alloc_string(stream->folders[event->wd]);
    char *name = alloc_format("%s%s", folder, event->name);
    if (event->mask & IN_ISDIR && event->mask & (IN_CREATE | IN_MOVED_TO)) {
        watch_below(stream, alloc_format("%s/", name));
    }
    int every = system_events.merges_every;
    bool merged = every && ++stream->count % every == 0 && !cookie_is_named(event->name);
    bool renamed = event->mask & (IN_CREATE | IN_DELETE | IN_MOVE);
    if (system_events.swallows > 0) {
        system_events.swallows--;
    } else if (merged && *folder) {
        emit_folder(stream, folder);
    } else if (merged) {
        emit_root(stream);
    } else {
        emit(stream, name, renamed ? UV_RENAME : UV_CHANGE);
        if (system_events.system == PLAY_WINDOWS && renamed && *folder) {
            emit_folder(stream, folder);
        }
    }
    free(name);
    free(folder);
}

static void play(struct stream *stream, const struct inotify_event *event) {
    if (event->mask & IN_Q_OVERFLOW) {
        watch_below(stream, alloc_string(""));
        // On macOS libuv says nothing.
        if (system_events.system == PLAY_WINDOWS) {
            stream->callback(stream->handle, NULL, UV_CHANGE, 0);
        }
    } else if (event->len) {
        play_entry(stream, event);
    } else if (event->mask & (IN_DELETE_SELF | IN_MOVE_SELF) && !*stream->folders[event->wd]) {
        emit_root(stream);
    }
}

static void on_readable(uv_poll_t *readable, int status, int events);

static void on_held(uv_timer_t *hold) {
    struct stream *stream = hold->data;
    uv_poll_start(&stream->readable, UV_READABLE, on_readable);
}

static void on_readable(uv_poll_t *readable, int status, int events) {
    (void)status, (void)events;
    struct stream *stream = readable->data;
    if (system_events.holds_back) {
        uv_poll_stop(readable);
        uv_timer_start(&stream->hold, on_held, 1, 0);
        return;
    }
    if (system_events.recalls_root) {
        system_events.recalls_root = false;
        emit_root(stream);
    }
    alignas(struct inotify_event) char buffer[1 << 16];
    ssize_t length = 0;
    while (stream->handle && (length = read(stream->inotify, buffer, sizeof buffer)) > 0) {
        for (const char *next = buffer; stream->handle && next < buffer + length;) {
            const struct inotify_event *event = (const void *)next;
            next += sizeof *event + event->len;
            play(stream, event);
        }
    }
}

int __wrap_uv_fs_event_start(uv_fs_event_t *handle, uv_fs_event_cb callback, const char *path,
                             unsigned flags) {
    if (system_events.refusal) {
        return system_events.refusal;
    }
    if (!(flags & UV_FS_EVENT_RECURSIVE)) {
        return __real_uv_fs_event_start(handle, callback, path, flags);
    }
    char *root = alloc_string(path + strlen(notify_style().prefix));
    replace_all(root, notify_style().separator, '/');
    if (access(root, R_OK) < 0) {
        free(root);
        return UV_ENOENT;
    }
    struct stream *stream = current = alloc_zeroed(sizeof *stream);
    *stream = (struct stream){.handle = handle, .callback = callback, .root = root};
    stream->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    watch_below(stream, alloc_string(""));
    uv_timer_init(handle->loop, &stream->hold);
    uv_poll_init(handle->loop, &stream->readable, stream->inotify);
    stream->readable.data = stream->hold.data = stream;
    system_events.open_watches++;
    return uv_poll_start(&stream->readable, UV_READABLE, on_readable);
}

static void free_stream(uv_handle_t *hold) {
    struct stream *stream = hold->data;
    close(stream->inotify);
    for (size_t id = 0; id < stream->capacity; id++) {
        free(stream->folders[id]);
    }
    free(stream->folders);
    free(stream->root);
    free(stream);
}

static void close_hold(uv_handle_t *readable) {
    struct stream *stream = readable->data;
    __real_uv_close((uv_handle_t *)&stream->hold, free_stream);
}

void __wrap_uv_close(uv_handle_t *handle, uv_close_cb callback) {
    struct stream *stream = current;
    if (stream && (uv_handle_t *)stream->handle == handle) {
        current = NULL;
        stream->handle = NULL;
        system_events.open_watches--;
        uv_timer_stop(&stream->hold);
        __real_uv_close((uv_handle_t *)&stream->readable, close_hold);
    }
    __real_uv_close(handle, callback);
}

// Respells each name of an absolute path as its folder lists it.
static void find_true_case(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        DIR *listing = opendir(path);
        *slash = '/';
        size_t length = strcspn(slash + 1, "/");
        for (struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
            if (strlen(entry->d_name) == length &&
                strncasecmp(entry->d_name, slash + 1, length) == 0) {
                memcpy(slash + 1, entry->d_name, length);
            }
        }
        if (listing) {
            closedir(listing);
        }
    }
}

int __wrap_uv_fs_lstat(uv_loop_t *loop, uv_fs_t *request, const char *path, uv_fs_cb callback) {
    char *spelled = alloc_string(path);
    if (system_events.folds_case) {
        find_true_case(spelled);
    }
    int result = __real_uv_fs_lstat(loop, request, spelled, callback);
    free(spelled);
    return result;
}
// NOLINTEND(bugprone-reserved-identifier)
