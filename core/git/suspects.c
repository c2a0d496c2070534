#include "git/suspects.h"

#include "alloc.h"
#include "git/exclusion.h"
#include "git/working_file.h"
#include "os/path.h"
#include "stat/version.h"

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// A folder is wanted too if it is on the way to one that is.
static bool is_wanted(const struct suspects *suspects, const char *name, bool is_folder) {
    for (const char *const *folder = suspects->folders; *folder; folder++) {
        if (starts_with(name, *folder) || (is_folder && starts_with(*folder, name))) {
            return true;
        }
    }
    return false;
}

// The walks keep one name, which grows and shrinks. Returns its new length, or 0 if it is too long.
static size_t append(char name[PATH_SIZE], size_t length, const char *last, bool is_folder) {
    int added = snprintf(name + length, PATH_SIZE - length, "%s%s", last, is_folder ? "/" : "");
    return added > 0 && length + (size_t)added < PATH_SIZE ? length + (size_t)added : 0;
}

struct tree_walk {
    const struct suspects *suspects;
    bool *in_tree; // For each entry.
    char name[PATH_SIZE];
};

static bool compare_tree(struct tree_walk *walk, const char *id, size_t length);

static bool compare_item(struct tree_walk *walk, const struct tree_item *item, size_t length) {
    const struct suspects *suspects = walk->suspects;
    const struct entries *entries = suspects->entries;
    bool is_folder = (item->mode & MODE_TYPE) == MODE_FOLDER;
    length = append(walk->name, length, item->name, is_folder);
    if (!length || !is_wanted(suspects, walk->name, is_folder)) {
        return true;
    }
    const struct named_entry *entry = entries_find(entries, walk->name);
    if (entry) {
        walk->in_tree[entry - entries->items] = true;
    }
    if (is_folder && !entry) {
        char id[ID_TEXT_SIZE];
        id_to_text(item->id, entries->id_size, id);
        return compare_tree(walk, id, length);
    }
    if (!is_folder && (!entry || index_field(&entry->data, INDEX_MODE) != item->mode ||
                       memcmp(entry->data.id, item->id, entries->id_size) != 0)) {
        suspects->visit(suspects->context, walk->name);
    }
    return true;
}

// Returns whether it could be read, with all below it.
static bool compare_tree(struct tree_walk *walk, const char *id, size_t length) {
    struct repo *repo = walk->suspects->repo;
    struct blob tree;
    if (objects_read(&repo->objects, &repo->layout, id, OBJECTS_LARGEST, &tree) != LOOKUP_FOUND) {
        return false;
    }
    bool intact = true;
    struct tree_item item;
    for (size_t at = 0; intact && objects_next_item(&tree, repo->layout.id_size, &at, &item);) {
        intact = compare_item(walk, &item, length);
    }
    free(tree.content);
    return intact;
}

static bool is_wanted_file(const struct suspects *suspects, const struct named_entry *entry) {
    uint32_t type = index_field(&entry->data, INDEX_MODE) & MODE_TYPE;
    return (type == MODE_FILE || type == MODE_LINK) && is_wanted(suspects, entry->path, false);
}

void suspects_visit_staged(const struct suspects *suspects, const char *tree) {
    const struct entries *entries = suspects->entries;
    struct tree_walk walk = {.suspects = suspects, .in_tree = alloc_zeroed(entries->count + 1)};
    bool intact = !*tree || compare_tree(&walk, tree, 0);
    for (size_t i = 0; intact && i < entries->count; i++) {
        if (!walk.in_tree[i] && is_wanted_file(suspects, &entries->items[i])) {
            suspects->visit(suspects->context, entries->items[i].path);
        }
    }
    free(walk.in_tree);
}

static bool is_touched(const struct suspects *suspects, const struct named_entry *entry) {
    char *path = alloc_format("%s/%s", suspects->repo->layout.workdir, entry->path);
    uv_stat_t info;
    uint32_t mode = working_file_mode(path, &info);
    free(path);
    if (!mode) {
        return !entry->data.skipped;
    }
    // A change of mode shows in ctime, where the system has modes.
    return entry->data.stage || entry->data.intended ||
           !entries_vouch_for(suspects->entries, entry, &info);
}

void suspects_visit_touched(const struct suspects *suspects) {
    for (size_t i = 0; i < suspects->entries->count; i++) {
        const struct named_entry *entry = &suspects->entries->items[i];
        if (is_wanted_file(suspects, entry) && is_touched(suspects, entry)) {
            suspects->visit(suspects->context, entry->path);
        }
    }
}

struct folder_walk {
    const struct suspects *suspects;
    struct exclusion exclusion;
    size_t left;
    char name[PATH_SIZE];
};

static char *path_of(const struct folder_walk *walk, const char *last) {
    return alloc_format("%s/%s%s", walk->suspects->repo->layout.workdir, walk->name, last);
}

// The type bits of what the walk's folder has under that name, or 0.
static uint64_t type_of(const struct folder_walk *walk, const char *last) {
    char *path = path_of(walk, last);
    uv_stat_t info;
    int error = version_lstat(path, &info);
    free(path);
    return error ? 0 : info.st_mode & S_IFMT;
}

static void search_folder(struct folder_walk *walk, size_t length);

static void search_item(struct folder_walk *walk, uv_dirent_t item, size_t length) {
    const struct suspects *suspects = walk->suspects;
    bool is_folder = item.type == UV_DIRENT_DIR ||
                     (item.type == UV_DIRENT_UNKNOWN && type_of(walk, item.name) == S_IFDIR);
    size_t end = append(walk->name, length, item.name, is_folder);
    if (!end || !is_wanted(suspects, walk->name, is_folder) ||
        (!is_folder && entries_find(suspects->entries, walk->name))) {
        return;
    }
    char *path = path_of(walk, "");
    path[strlen(path) - is_folder] = '\0';
    bool is_excluded = exclusion_applies(&walk->exclusion, path, is_folder);
    free(path);
    if (is_excluded) {
        return;
    }
    if (!is_folder) {
        walk->left--;
        suspects->visit(suspects->context, walk->name);
    } else if (entries_begin_with(suspects->entries, walk->name) || !type_of(walk, ".git")) {
        search_folder(walk, end);
    }
}

static void search_folder(struct folder_walk *walk, size_t length) {
    char *folder = path_of(walk, "");
    uv_fs_t *listing = alloc_zeroed(sizeof *listing); // A tree can be 2,000 levels deep.
    uv_fs_scandir(NULL, listing, folder, 0, NULL);
    free(folder);
    uv_dirent_t item;
    // To the end, since libuv 1.44 leaks the last name of a listing that is left there.
    while (uv_fs_scandir_next(listing, &item) == 0) {
        if (walk->left > 0 && strcmp(item.name, ".git") != 0) {
            search_item(walk, item, length);
            walk->name[length] = '\0';
        }
    }
    uv_fs_req_cleanup(listing);
    free(listing);
}

void suspects_visit_untracked(const struct suspects *suspects, size_t limit) {
    struct scope top;
    scope_open(&top, suspects->repo->layout.workdir);
    struct folder_walk walk = {.suspects = suspects, .exclusion.top = &top, .left = limit};
    if (top.open) {
        search_folder(&walk, 0);
    }
    exclusion_free(&walk.exclusion);
    scope_close(&top);
}
