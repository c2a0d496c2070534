#include "watch/worktree.h"

#include "git/layout.h"
#include "stat/version.h"
#include "watch/alias.h"

// An inode's number alone is soon used again. It is never 0.
static uint64_t identity_of(const char *path) {
    uv_stat_t info;
    if (version_lstat(path, &info) < 0) {
        return VERSION_UNKNOWN;
    }
    return version_digest(&(uv_stat_t){.st_ino = info.st_ino, .st_mtim = info.st_birthtim});
}

static bool mark(struct directory *directory, const char *path) {
    directory->worktree = layout_is_linked_worktree(path) ? identity_of(path) : 0;
    return directory->worktree != 0;
}

bool worktree_recognise(struct directory *directory, const struct listing *listing) {
    for (size_t i = 0; i < listing->count && directory->node->parent; i++) {
        const struct entry *entry = &listing->entries[i];
        if (entry->version && alias_is(directory->node, entry->name, ".git")) {
            char path[TREE_PATH_SIZE];
            tree_path(directory->node, path);
            return mark(directory, path);
        }
    }
    return false;
}

// While one is being removed, its `.git` may go before its other files.
bool worktree_remains(struct directory *directory, const char *path) {
    return identity_of(path) == directory->worktree || mark(directory, path);
}
