#include "git/tracked.h"

#include "alloc.h"
#include "git/index.h"
#include "os/path.h"
#include "table_key.h"

// Keys are only listed while the index is read. Putting them into the table all at once lets the
// cache misses overlap, and the table never has to grow.
struct key_list {
    uint64_t *keys;
    size_t count, capacity;
    bool fold_case;
};

static uint64_t key_of(const char *path, size_t length, bool fold_case) {
    char lower[PATH_SIZE];
    if (!fold_case || length > sizeof lower) {
        return table_key(0, path, length);
    }
    for (size_t i = 0; i < length; i++) {
        bool is_upper = path[i] >= 'A' && path[i] <= 'Z';
        lower[i] = (char)(is_upper ? path[i] - 'A' + 'a' : path[i]);
    }
    return table_key(0, lower, length);
}

static uint64_t *slot(const struct tracked *tracked, uint64_t key) {
    size_t index = key & (tracked->capacity - 1);
    while (tracked->keys[index] && tracked->keys[index] != key) {
        index = (index + 1) & (tracked->capacity - 1);
    }
    return &tracked->keys[index];
}

static void add_key(struct key_list *list, uint64_t key) {
    list->keys = alloc_grow(list->keys, &list->capacity, list->count + 1, sizeof key);
    list->keys[list->count++] = key;
}

static struct tracked to_table(struct key_list list) {
    struct tracked table = {.count = list.count, .capacity = 1, .fold_case = list.fold_case};
    while (table.capacity < 2 * list.count) {
        table.capacity *= 2;
    }
    table.keys = alloc_zeroed(table.capacity * sizeof *table.keys);
    for (size_t i = 0; i < list.count; i++) {
        *slot(&table, list.keys[i]) = list.keys[i];
    }
    free(list.keys);
    return table;
}

// Directories that end within the repeated bytes came with the entry before.
static void add_entry(void *context, const struct index_entry *entry) {
    struct key_list *list = context;
    size_t end = entry->repeated;
    do {
        end += strcspn(entry->path + end, "/");
        add_key(list, key_of(entry->path, end, list->fold_case));
    } while (entry->path[end++]);
}

struct tracked tracked_load(const char *index_file, size_t id_size, bool fold_case) {
    struct key_list list = {.fold_case = fold_case};
    bool intact = index_read(index_file, id_size, add_entry, &list);
    struct tracked tracked = to_table(list);
    tracked.damaged = !intact;
    return tracked;
}

bool tracked_has(const struct tracked *tracked, const char *path) {
    return tracked->keys && *slot(tracked, key_of(path, strlen(path), tracked->fold_case)) != 0;
}

void tracked_free(struct tracked *tracked) {
    free(tracked->keys);
    *tracked = (struct tracked){0};
}
