#include "git/layout.h"

#include <sys/stat.h>

#include "alloc.h"
#include "git/config_file.h"
#include "git/lookup.h"
#include "os/path.h"
#include "stat/regular.h"
#include "stat/version.h"

// `path` may be relative to `base`. Gives NULL if it does not exist.
static char *resolve(const char *base, const char *path) {
    char *spelt = path_from_outside(path);
    char *joined =
        path_is_absolute(spelt) ? alloc_string(spelt) : alloc_format("%s/%s", base, spelt);
    char *real = NULL;
    if (path_real(joined, &real) == 0 && path_is_top(real)) {
        real[path_volume_length(real)] = '\0';
    }
    free(joined);
    free(spelt);
    return real;
}

// The path in a file of `directory` that holds `prefix` and a path, or NULL.
static char *read_pointer(const char *directory, const char *name, const char *prefix) {
    char *file = alloc_format("%s/%s", directory, name);
    uv_stat_t info;
    char *text = NULL;
    size_t length = 0;
    char *path = NULL;
    if (regular_read(file, PATH_SIZE, &info, &text, &length) == 0 &&
        strncmp(text, prefix, strlen(prefix)) == 0) {
        text[strcspn(text, "\r\n")] = '\0';
        path = alloc_string(text + strlen(prefix));
    }
    free(text);
    free(file);
    return path;
}

// Where that path leads, or NULL.
static char *follow_pointer(const char *directory, const char *name, const char *prefix) {
    char *path = read_pointer(directory, name, prefix);
    char *target = path ? resolve(directory, path) : NULL;
    free(path);
    return target;
}

// The type bits of what the name leads to, or 0.
static uint64_t type_of(const char *directory, const char *name) {
    char *path = alloc_format("%s/%s", directory, name);
    uv_stat_t info;
    int error = version_stat(path, &info);
    free(path);
    return error ? 0 : info.st_mode & S_IFMT;
}

// With core.preferSymlinkRefs it is a link, which leads nowhere once the branch is packed.
static bool has_head(const char *directory) {
    char *path = alloc_format("%s/HEAD", directory);
    uv_stat_t info;
    int error = version_lstat(path, &info);
    free(path);
    return !error;
}

// Takes over `own`, which may be NULL or no repository at all.
static bool adopt_git_directory(struct layout *layout, char *own) {
    if (!own) {
        return false;
    }
    char *common = follow_pointer(own, "commondir", "");
    common = common ? common : alloc_string(own);
    if (has_head(own) && type_of(common, "objects") && type_of(common, "refs")) {
        layout->own = own;
        layout->common = common;
        return true;
    }
    free(common);
    free(own);
    return false;
}

// It adds the slash that a top folder needs.
static int stat_folder(const char *folder, uv_stat_t *info) {
    char *path = alloc_format("%s/", folder);
    int error = version_stat(path, info);
    free(path);
    return error;
}

// Goes up from `top`, cutting it short. Like git, it stays on one file system.
static bool search_upwards(struct layout *layout) {
    char *top = layout->top;
    uv_stat_t start;
    uv_stat_t here;
    stat_folder(top, &start);
    while (stat_folder(top, &here) == 0 && here.st_dev == start.st_dev) {
        uint64_t type = type_of(top, ".git");
        if (type == S_IFREG) {
            return adopt_git_directory(layout, follow_pointer(top, ".git", "gitdir: "));
        }
        if (type == S_IFDIR && adopt_git_directory(layout, resolve(top, ".git"))) {
            return true;
        }
        char *slash = strrchr(top + path_volume_length(top), '/');
        if (!slash) {
            break;
        }
        *slash = '\0';
    }
    return false;
}

struct format {
    struct layout *layout;
    bool bare;
    char *worktree;
};

static void note_setting(void *context, const char *key, const char *value) {
    struct format *format = context;
    if (strcmp(key, "core.bare") == 0) {
        format->bare = config_is_true(value);
    } else if (strcmp(key, "core.worktree") == 0 && value) {
        free(format->worktree);
        format->worktree = alloc_string(value);
    } else if (strcmp(key, "extensions.worktreeconfig") == 0) {
        format->layout->has_worktree_config = config_is_true(value);
    } else if (strcmp(key, "extensions.objectformat") == 0 && value && strcmp(value, "sha1") != 0) {
        format->layout->id_size = strcmp(value, "sha256") == 0 ? SHA256_SIZE : 0;
    }
}

static void read_settings(struct format *format, const char *directory, const char *name) {
    char *path = alloc_format("%s/%s", directory, name);
    config_file_read(path, note_setting, format);
    free(path);
}

// Git takes these settings from the repository's own files alone, without includes.
static void read_format(struct layout *layout) {
    struct format format = {.layout = layout};
    read_settings(&format, layout->common, "config");
    if (layout->has_worktree_config) {
        read_settings(&format, layout->own, "config.worktree");
    }
    bool applies = layout->has_worktree_config || strcmp(layout->own, layout->common) == 0;
    if (!applies || (!format.bare && !format.worktree)) {
        layout->workdir = alloc_string(layout->top);
    } else if (!format.bare) {
        layout->workdir = resolve(layout->own, format.worktree);
    }
    free(format.worktree);
}

bool layout_find(struct layout *layout, const char *directory) {
    char *start = alloc_format("%s/", directory);
    *layout = (struct layout){.top = resolve(".", start), .id_size = SHA1_SIZE};
    free(start);
    if (layout->top && search_upwards(layout)) {
        read_format(layout);
    }
    if (!layout->workdir) {
        layout_free(layout);
    }
    return layout->workdir != NULL;
}

static bool lies_in_worktrees(const char *path) {
    static const char folder[] = "/worktrees";
    char *spelt = path_from_outside(path);
    const char *slash = strrchr(spelt, '/');
    bool found = slash && (size_t)(slash - spelt) >= strlen(folder) &&
                 strncmp(slash - strlen(folder), folder, strlen(folder)) == 0;
    free(spelt);
    return found;
}

// Git writes `commondir` only after `.git`, so the path has to tell. A submodule's can look the
// same, but has objects of its own.
bool layout_is_linked_worktree(const char *directory) {
    char *path = read_pointer(directory, ".git", "gitdir: ");
    bool is_linked = path && lies_in_worktrees(path);
    char *own = is_linked ? resolve(directory, path) : NULL;
    is_linked = is_linked && !(own && type_of(own, "objects"));
    free(own);
    free(path);
    return is_linked;
}

void layout_free(struct layout *layout) {
    free(layout->top);
    free(layout->workdir);
    free(layout->own);
    free(layout->common);
    *layout = (struct layout){0};
}
