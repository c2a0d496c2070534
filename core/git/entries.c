#include "git/entries.h"

#include <strings.h>

#include "alloc.h"
#include "os/path.h"
#include "os/precompose.h"
#include "stat/version.h"

static void add_entry(void *context, const struct index_entry *entry) {
    struct entries *entries = context;
    entries->items =
        alloc_grow(entries->items, &entries->capacity, entries->count + 1, sizeof *entries->items);
    entries->items[entries->count++] = (struct named_entry){alloc_string(entry->path), entry->data};
}

static int by_name(const void *left, const void *right) {
    const struct named_entry *a = left;
    const struct named_entry *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : a->data.stage - b->data.stage;
}

static int by_folded_name(const void *left, const void *right) {
    int order = strcasecmp(((const struct named_entry *)left)->path,
                           ((const struct named_entry *)right)->path);
    return order ? order : by_name(left, right);
}

// Unless the index is split or case is folded, they are in order already.
static void sort(struct entries *entries) {
    int (*compare)(const void *, const void *) =
        entries->spelling.fold_case ? by_folded_name : by_name;
    for (size_t i = 1; i < entries->count; i++) {
        if (compare(&entries->items[i - 1], &entries->items[i]) > 0) {
            qsort(entries->items, entries->count, sizeof *entries->items, compare);
            return;
        }
    }
}

bool entries_load(struct entries *entries, const struct layout *layout) {
    struct inputs unused = {0};
    struct config config = config_load(layout, &unused);
    *entries = (struct entries){.id_size = layout->id_size, .spelling = spelling_from(&config)};
    config_free(&config);
    inputs_free(&unused);

    char *file = alloc_format("%s/index", layout->own);
    uv_stat_t info;
    if (version_stat(file, &info) == 0) {
        entries->written = info.st_mtim;
    }
    bool intact = index_read(file, layout->id_size, add_entry, entries);
    free(file);
    sort(entries);
    return intact;
}

static int compare_start(const struct entries *entries, size_t at, const char *name,
                         size_t length) {
    const char *path = entries->items[at].path;
    return entries->spelling.fold_case ? strncasecmp(path, name, length)
                                       : strncmp(path, name, length);
}

// `is_whole` is false for the start of a name. Of several cases of one name, the given one wins.
static const struct named_entry *search(const struct entries *entries, const char *path,
                                        bool is_whole) {
    char *composed = entries->spelling.precompose ? precompose(path) : NULL;
    const char *name = composed ? composed : path;
    size_t length = strlen(name) + is_whole;
    size_t low = 0;
    for (size_t high = entries->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_start(entries, middle, name, length) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const struct named_entry *found = NULL;
    for (size_t at = low; at < entries->count && compare_start(entries, at, name, length) == 0;
         at++) {
        if (!is_whole || strcmp(entries->items[at].path, name) == 0) {
            found = &entries->items[at];
            break;
        }
        found = &entries->items[low];
    }
    free(composed);
    return found;
}

const struct named_entry *entries_find(const struct entries *entries, const char *path) {
    return search(entries, path, true);
}

bool entries_begin_with(const struct entries *entries, const char *prefix) {
    return search(entries, prefix, false) != NULL;
}

static bool is_time(const struct index_data *data, enum index_field seconds,
                    enum index_field nanoseconds, uv_timespec_t time) {
    return index_field(data, seconds) == (uint32_t)time.tv_sec &&
           index_field(data, nanoseconds) == (uint32_t)time.tv_nsec;
}

bool entries_vouch_for(const struct entries *entries, const struct named_entry *entry,
                       const uv_stat_t *info) {
    const struct index_data *data = &entry->data;
    // A file that is no older than the index may have been written again within the same tick.
    // Where git has seen that happen, it has set the size to 0.
    uint32_t size = index_field(data, INDEX_SIZE);
    if (size == 0 || version_nanoseconds(info->st_mtim) >= version_nanoseconds(entries->written)) {
        return false;
    }
    if (size != (uint32_t)info->st_size ||
        !is_time(data, INDEX_MTIME, INDEX_MTIME_NS, info->st_mtim)) {
        return false;
    }
    // Git for Windows stores no inode, and the time of creation as ctime.
    uint32_t inode = index_field(data, INDEX_INODE);
    return inode == 0 || (inode == (uint32_t)info->st_ino &&
                          is_time(data, INDEX_CTIME, INDEX_CTIME_NS, info->st_ctim));
}

void entries_free(struct entries *entries) {
    for (size_t i = 0; i < entries->count; i++) {
        free(entries->items[i].path);
    }
    free(entries->items);
    *entries = (struct entries){0};
}
