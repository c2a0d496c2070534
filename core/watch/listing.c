#include "watch/listing.h"

#include <sys/stat.h>

#include "alloc.h"
#include "os/folder.h"
#include "os/notify_cookie.h"
#include "stat/version.h"
#include "watch/tree.h"

enum {
    NAMES_AT_A_TIME = 64
};

static void describe(struct entry *entry, const uv_stat_t *info) {
    entry->is_directory = S_ISDIR(info->st_mode);
    entry->version = entry->is_directory ? VERSION_ABSENT : version_digest(info);
    entry->has_other_names = !entry->is_directory && info->st_nlink > 1;
    entry->born = version_nanoseconds(info->st_birthtim);
    entry->changed = version_nanoseconds(info->st_ctim);
}

static int examine(const char *path, struct entry *entry, uv_stat_t *info) {
    int error = version_lstat(path, info);
    *entry = (struct entry){.name = entry->name, .is_busy = error == UV_EPERM || error == UV_EBUSY};
    if (!error) {
        describe(entry, info);
    }
    return version_is_absence(error) || entry->is_busy ? 0 : error;
}

int listing_examine(const char *path, struct entry *entry) {
    uv_stat_t info;
    return examine(path, entry, &info);
}

static void add_entry(struct listing *listing, const uv_dir_t *stream, uv_dirent_t found,
                      char *path, size_t length) {
    struct entry entry = {.name = alloc_string(found.name), .is_directory = true};
    if (found.type != UV_DIRENT_DIR) {
        // A name in an open directory takes a third less time to stat than a whole path.
        uv_stat_t info;
        if (folder_lstat_listed(stream, found.name, &info)) {
            describe(&entry, &info);
        } else {
            tree_path_append(path, length, found.name);
            listing->error = examine(path, &entry, &info);
        }
        if (entry.version) {
            listing->device = info.st_dev;
        }
    }
    if (entry.is_directory && cookie_is_named(entry.name)) {
        free((char *)entry.name);
        return;
    }
    listing->entries =
        alloc_grow(listing->entries, &listing->capacity, listing->count + 1, sizeof entry);
    listing->entries[listing->count++] = entry;
}

struct listing listing_read(const char *directory) {
    struct listing listing = {0};
    size_t length = strlen(directory);
    if (length >= PATH_SIZE) {
        listing.error = UV_ENAMETOOLONG;
        return listing;
    }
    uv_fs_t request;
    int error = uv_fs_opendir(NULL, &request, directory, NULL);
    uv_dir_t *stream = request.ptr;
    uv_fs_req_cleanup(&request);
    if (error) {
        listing.error = version_is_absence(error) ? 0 : error;
        return listing;
    }
    char path[TREE_PATH_SIZE];
    memcpy(path, directory, length + 1);
    if (directory[length - 1] == '/') {
        length--;
    }
    uv_dirent_t found[NAMES_AT_A_TIME];
    stream->dirents = found;
    stream->nentries = NAMES_AT_A_TIME;
    for (int count = NAMES_AT_A_TIME; count == NAMES_AT_A_TIME && !listing.error;) {
        count = uv_fs_readdir(NULL, &request, stream, NULL);
        listing.error = count < 0 ? count : 0;
        for (int i = 0; i < count && !listing.error; i++) {
            add_entry(&listing, stream, found[i], path, length);
        }
        uv_fs_req_cleanup(&request);
    }
    uv_fs_closedir(NULL, &request, stream, NULL);
    uv_fs_req_cleanup(&request);
    return listing;
}

void listing_free(struct listing *listing) {
    for (size_t i = 0; i < listing->count; i++) {
        free((char *)listing->entries[i].name);
    }
    free(listing->entries);
}
