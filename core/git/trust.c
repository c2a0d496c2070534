#include "git/trust.h"

#include "alloc.h"
#include "git/config.h"
#include "os/owner.h"
#include "os/path.h"

const char TRUST_REFUSAL[] = "the repository belongs to another user; to trust it, run "
                             "`git config --global --add safe.directory <its exact path>`";

// An entry is `*`, a directory, or a directory and `/*` for all below it.
static bool entry_covers(const char *entry, const char *directory) {
    size_t length = strlen(entry);
    bool takes_in_below = length >= 2 && strcmp(entry + length - 2, "/*") == 0;
    char *named = alloc_format("%.*s", (int)(length - takes_in_below), entry);
    char *expanded = config_expand_path(named);
    char *real = NULL;
    bool covers = strcmp(entry, "*") == 0;
    if (expanded && path_is_absolute(expanded) && path_real(expanded, &real) == 0) {
        length = strlen(real) - path_is_top(real);
        covers = strncmp(real, directory, length) == 0 &&
                 directory[length] == (takes_in_below ? '/' : '\0');
    }
    free(real);
    free(expanded);
    free(named);
    return covers;
}

static bool is_listed(const struct layout *layout, struct inputs *inputs) {
    struct config config = config_load_outside(layout, inputs);
    bool listed = false;
    for (size_t i = 0; i < config.count; i++) {
        const char *value = config.entries[i].value;
        if (strcmp(config.entries[i].key, "safe.directory") == 0) {
            // An empty entry withdraws those before it.
            listed = value && *value && (listed || entry_covers(value, layout->top));
        }
    }
    config_free(&config);
    return listed;
}

bool trust_allows(const struct layout *layout, struct inputs *inputs) {
    char *marker = alloc_format("%s/.git", layout->top);
    bool is_top = !layout->top[path_volume_length(layout->top)];
    char *top = alloc_format("%s%s", layout->top, is_top ? "/" : "");
    bool ours = owner_is_us(top) && owner_is_us(marker) && owner_is_us(layout->own);
    free(top);
    free(marker);
    return ours || is_listed(layout, inputs);
}
