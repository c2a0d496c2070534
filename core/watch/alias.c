#include "watch/alias.h"

#include <string.h>
#include <strings.h>

#include "stat/version.h"

bool alias_may_be(const char *name, const char *wanted) {
    // Each name of a crawl comes here, and nearly all fail on their first byte.
    return (name[0] | ' ') == (wanted[0] | ' ') && strcasecmp(name, wanted) == 0;
}

static bool look_up(const struct node *directory, const char *name, uv_stat_t *info) {
    char path[TREE_PATH_SIZE];
    tree_path_append(path, tree_path(directory, path), name);
    return version_lstat(path, info) == 0;
}

bool alias_is(const struct node *directory, const char *name, const char *wanted) {
    if (!alias_may_be(name, wanted)) {
        return false;
    }
    if (strcmp(name, wanted) == 0) {
        return true;
    }
    uv_stat_t found;
    uv_stat_t asked_for;
    return look_up(directory, name, &found) && look_up(directory, wanted, &asked_for) &&
           found.st_ino == asked_for.st_ino;
}
