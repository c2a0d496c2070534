#include "os/libuv/notify_sources.h"

#include "alloc.h"

struct source {
    struct sources *owner;
    uv_fs_event_t *handle; // NULL once it has ended.
    int id;
    char *folder;
    uint64_t device, inode; // Of the folder that was there when it began.
};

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

// The caller frees it.
static char *respell(const char *path, char from, char to) {
    char *copy = alloc_string(path);
    for (char *found = strchr(copy, from); found; found = strchr(found + 1, from)) {
        *found = to;
    }
    return copy;
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void end(struct source *source) {
    if (source->handle) {
        uv_close((uv_handle_t *)source->handle, free_handle);
        source->handle = NULL;
    }
}

// The handler may close the source.
static void report(const struct source *source, enum source_news news, const char *path) {
    source->owner->handle(source->owner->context, source->id, news, path);
}

// For an event about the watched folder libuv gives its last name, or on Windows its path. The name
// may also be that of something in it that has gone; taking that for the folder costs only a scan.
static bool is_about_itself(const struct source *source, const char *name, const char *path) {
    const char *own_name = strrchr(source->folder, '/') + 1;
    bool is_path = strncmp(name, "//", 2) == 0;
    return is_path || (strcmp(name, own_name) == 0 && !look_at(path).st_mode);
}

static void on_event(uv_fs_event_t *handle, const char *native_name, int events, int status) {
    struct source *source = handle->data;
    const struct notify_style *style = &source->owner->style;
    if (status == 0 && !native_name) {
        report(source, SOURCE_OVERFLOWED, source->folder);
        return;
    }
    char *name = respell(native_name ? native_name : "", style->separator, '/');
    char *path = alloc_format("%s/%s", source->folder, name);
    if (status < 0 || is_about_itself(source, name, path)) {
        // Windows cannot finish deleting a watched folder, and would repeat an error for ever.
        end(source);
        report(source, status < 0 ? SOURCE_FAILED : SOURCE_ENDED, source->folder);
    } else {
        bool below = (events & UV_RENAME) || style->merges_into_folders;
        report(source, below ? SOURCE_CHANGED_BELOW : SOURCE_CHANGED_AT, path);
    }
    free(path);
    free(name);
}

static struct source *find(const struct sources *sources, int id) {
    return (size_t)id < sources->capacity ? sources->by_id[id] : NULL;
}

static void put(struct sources *sources, struct source *source) {
    size_t had = sources->capacity;
    size_t size = sizeof(struct source *);
    sources->by_id = alloc_grow(sources->by_id, &sources->capacity, (size_t)source->id + 1, size);
    memset(sources->by_id + had, 0, (sources->capacity - had) * size);
    sources->by_id[source->id] = source;
}

int sources_free_id(struct sources *sources) {
    while (find(sources, sources->first_free_id + sources->taken)) {
        sources->taken++;
    }
    return sources->first_free_id + sources->taken;
}

int sources_open(struct sources *sources, int id, const char *folder) {
    uv_stat_t info = look_at(folder);
    const struct source *old = find(sources, id);
    if (old && old->handle && old->device == info.st_dev && old->inode == info.st_ino) {
        return 0;
    }
    struct source *source = alloc_zeroed(sizeof *source);
    *source = (struct source){
        .owner = sources,
        .handle = alloc_zeroed(sizeof(uv_fs_event_t)),
        .id = id,
        .folder = alloc_string(folder),
        .device = info.st_dev,
        .inode = info.st_ino,
    };
    sources_close(sources, id);
    put(sources, source);
    uv_fs_event_init(sources->loop, source->handle);
    source->handle->data = source;
    char *spelled = respell(folder, '/', sources->style.separator);
    char *native = alloc_format("%s%s", sources->style.prefix, spelled);
    unsigned flags = sources->style.recursive ? UV_FS_EVENT_RECURSIVE : 0;
    int error = uv_fs_event_start(source->handle, on_event, native, flags);
    free(native);
    free(spelled);
    if (error) {
        sources_close(sources, id);
    }
    return error ? error : id;
}

void sources_close(struct sources *sources, int id) {
    struct source *source = find(sources, id);
    if (!source) {
        return;
    }
    end(source);
    free(source->folder);
    free(source);
    sources->by_id[id] = NULL;
    if (id >= sources->first_free_id && id - sources->first_free_id < sources->taken) {
        sources->taken = id - sources->first_free_id;
    }
}

void sources_close_all(struct sources *sources) {
    for (size_t id = 0; id < sources->capacity; id++) {
        sources_close(sources, (int)id);
    }
    free(sources->by_id);
    sources->by_id = NULL;
    sources->capacity = 0;
}
