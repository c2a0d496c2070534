#include "git/tracked.h"

#include "alloc.h"
#include "git/repo.h"
#include "table_key.h"

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

// The index is sorted, so a directory is new unless the previous path was in it too.
static void add_path(struct tracked *tracked, size_t *capacity, const char *path,
                     const char *previous) {
    size_t end = 0;
    while (path[end] && path[end] == previous[end]) {
        end++;
    }
    do {
        end += strcspn(path + end, "/");
        tracked->keys = alloc_grow(tracked->keys, capacity, tracked->count + 1, sizeof(uint64_t));
        tracked->keys[tracked->count++] = table_key(0, path, end);
    } while (path[end++]);
}

struct tracked tracked_load(const char *index_file) {
    struct tracked tracked = {0};
    git_index *index = NULL;
    repo_start_library();
    if (git_index_open(&index, index_file) < 0) {
        tracked.error = alloc_string(repo_error());
        return tracked;
    }
    size_t capacity = 0;
    const char *previous = "";
    for (size_t i = 0; i < git_index_entrycount(index); i++) {
        const char *path = git_index_get_byindex(index, i)->path;
        add_path(&tracked, &capacity, path, previous);
        previous = path;
    }
    git_index_free(index);
    if (tracked.keys) {
        qsort(tracked.keys, tracked.count, sizeof *tracked.keys, compare_keys);
    }
    return tracked;
}

bool tracked_has(const struct tracked *tracked, const char *path) {
    uint64_t key = table_key(0, path, strlen(path));
    return tracked->keys && bsearch(&key, tracked->keys, tracked->count, sizeof key, compare_keys);
}

void tracked_free(struct tracked *tracked) {
    free(tracked->keys);
    free(tracked->error);
    *tracked = (struct tracked){0};
}
