#include "git/trust.h"

#include <unistd.h>

#include "alloc.h"
#include "git/config.h"
#include "stat/version.h"

const char TRUST_REFUSAL[] = "the repository belongs to another user; to trust it, run "
                             "`git config --global --add safe.directory <its exact path>`";

static bool is_ours(const char *path) {
    uv_stat_t info;
    if (version_lstat(path, &info) < 0) {
        return false;
    }
    const char *before_sudo = geteuid() == 0 ? getenv("SUDO_UID") : NULL;
    return info.st_uid == geteuid() ||
           (before_sudo && info.st_uid == strtoul(before_sudo, NULL, 10));
}

// An entry is `*`, a directory, or a directory and `/*` for all below it.
static bool entry_covers(const char *entry, const char *directory) {
    size_t length = strlen(entry);
    bool takes_in_below = length >= 2 && strcmp(entry + length - 2, "/*") == 0;
    char *named = alloc_format("%.*s", (int)(length - takes_in_below), entry);
    char *expanded = config_expand_home(named);
    char *real = expanded && expanded[0] == '/' ? realpath(expanded, NULL) : NULL;
    bool covers = strcmp(entry, "*") == 0;
    if (real) {
        length = real[1] ? strlen(real) : 0;
        covers = strncmp(real, directory, length) == 0 &&
                 directory[length] == (takes_in_below ? '/' : '\0');
    }
    free(real);
    free(expanded);
    free(named);
    return covers;
}

static bool is_listed(const char *directory, struct inputs *inputs) {
    struct config config = config_load(NULL, inputs);
    bool listed = false;
    for (size_t i = 0; i < config.count; i++) {
        const char *value = config.entries[i].value;
        if (strcmp(config.entries[i].key, "safe.directory") == 0) {
            // An empty entry withdraws those before it.
            listed = value && *value && (listed || entry_covers(value, directory));
        }
    }
    config_free(&config);
    return listed;
}

bool trust_allows(const struct layout *layout, struct inputs *inputs) {
    char *marker = alloc_format("%s/.git", layout->top);
    bool ours =
        is_ours(*layout->top ? layout->top : "/") && is_ours(marker) && is_ours(layout->own);
    free(marker);
    return ours || is_listed(layout->top, inputs);
}
