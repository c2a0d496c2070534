#include "git/spelling.h"

#include <strings.h>

#include "alloc.h"
#include "git/config_file.h"
#include "git/index.h"
#include "os/precompose.h"

static bool is_set(const struct config *config, const char *key) {
    const struct config_entry *entry = config_find(config, key);
    return entry && config_is_true(entry->value);
}

struct spelling spelling_from(const struct config *config) {
    return (struct spelling){.fold_case = is_set(config, "core.ignorecase"),
                             .precompose = is_set(config, "core.precomposeunicode")};
}

struct search {
    char *name;    // Takes on the case of the entry that is found.
    bool is_exact; // An index can hold several cases of one name, and then this one wins.
    const char *wanted;
};

static void note_match(void *context, const struct index_entry *entry) {
    struct search *search = context;
    if (!search->is_exact && strcasecmp(entry->path, search->wanted) == 0) {
        search->is_exact = strcmp(entry->path, search->wanted) == 0;
        memcpy(search->name, entry->path, strlen(search->name));
    }
}

char *spelling_in_git(const struct layout *layout, const char *path) {
    struct inputs unused = {0};
    struct config config = config_load(layout, &unused);
    struct spelling spelling = spelling_from(&config);
    config_free(&config);
    inputs_free(&unused);

    char *composed = spelling.precompose ? precompose(path) : NULL;
    struct search search = {.wanted = composed ? composed : path};
    search.name = alloc_string(search.wanted);
    if (spelling.fold_case) {
        char *index_file = alloc_format("%s/index", layout->own);
        index_read(index_file, layout->id_size, note_match, &search);
        free(index_file);
    }
    free(composed);
    return search.name;
}
