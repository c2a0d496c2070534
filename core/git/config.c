#include "git/config.h"

#include "alloc.h"
#include "git/config_file.h"
#include "git/glob.h"
#include "git/refs.h"
#include "git/variables.h"
#include "os/git_system.h"
#include "os/home.h"
#include "os/path.h"

enum {
    MOST_FILES = 100 // Ends includes that go round in a circle.
};

struct loader {
    const char *top;
    const struct layout *layout; // NULL if the repository has no say.
    struct inputs *inputs;
    struct config config;
    const char *file; // The one being read, or NULL.
    int files_read;

    // `hasconfig:` asks about remotes that may be named later, so it takes a second reading.
    const struct config *first_reading;
    bool asks_for_remotes;
};

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

// The middle of a key that reads `start`, something, `end`; or NULL. The caller frees it.
static char *subsection(const char *key, const char *start, const char *end) {
    const char *rest = after_prefix(key, start);
    const char *dot = rest ? strrchr(rest, '.') : NULL;
    return dot && strcmp(dot, end) == 0 ? alloc_format("%.*s", (int)(dot - rest), rest) : NULL;
}

static char *expand_home(const char *path) {
    size_t length = strcspn(path, "/");
    char *user = alloc_format("%.*s", (int)length - 1, path + 1);
    char *home = *user ? home_folder_of(user) : home_folder();
    char *whole = home ? alloc_format("%s%s", home, path + length) : NULL;
    free(home);
    free(user);
    return whole;
}

char *config_expand_path(const char *value) {
    if (value[0] == '~') {
        return expand_home(value);
    }
    // Git for Windows advises this form for a network share. An absolute path ignores the prefix.
    const char *rest = after_prefix(value, "%(prefix)/");
    return path_from_outside(rest && path_is_absolute(rest) ? rest : value);
}

char *config_user_file(const char *name) {
    const char *base = getenv("XDG_CONFIG_HOME");
    if (!base || !*base) {
        return home_git_file(name);
    }
    char *folder = path_from_outside(base);
    char *file = alloc_format("%s/git/%s", folder, name);
    free(folder);
    return file;
}

static char *beside(const char *file, const char *name) {
    const char *slash = strrchr(file, '/');
    return alloc_format("%.*s%s", slash ? (int)(slash + 1 - file) : 0, file, name);
}

// A pattern that ends in a slash takes in all below.
static bool matches_below(const char *pattern, const char *text, bool fold_case) {
    bool is_folder = *pattern && pattern[strlen(pattern) - 1] == '/';
    char *whole = alloc_format("%s%s", pattern, is_folder ? "**" : "");
    bool matches = glob_matches(whole, text, fold_case);
    free(whole);
    return matches;
}

// Makes the pattern of a `gitdir:` absolute, with links resolved in the part that it leaves out.
static char *git_directory_pattern(const struct loader *loader, const char *pattern) {
    char *home = home_folder();
    char *real = NULL;
    char *whole = NULL;
    if (after_prefix(pattern, "~/") && home && path_real(home, &real) == 0) {
        whole = alloc_format("%s%s", real, pattern + 1 + path_is_top(real));
    } else if (after_prefix(pattern, "./") && loader->file && path_real(loader->file, &real) == 0) {
        whole = beside(real, pattern + 2);
    } else if (pattern[0] == '~') {
        whole = expand_home(pattern);
    } else if (pattern[0] == '/' || path_is_absolute(pattern)) {
        whole = alloc_string(pattern);
    } else {
        whole = alloc_format("**/%s", pattern);
    }
    free(real);
    free(home);
    return whole;
}

static bool is_in_git_directory(const struct loader *loader, const char *pattern, bool fold_case) {
    char *whole = git_directory_pattern(loader, pattern);
    bool matches = whole && matches_below(whole, loader->layout->own, fold_case);
    free(whole);
    return matches;
}

static bool is_on_branch(const struct loader *loader, const char *pattern) {
    struct ref head;
    if (refs_read(loader->layout, "HEAD", &head, loader->inputs) != LOOKUP_FOUND) {
        return false;
    }
    const char *branch = after_prefix(head.target, "refs/heads/");
    return branch && matches_below(pattern, branch, false);
}

static bool has_remote(struct loader *loader, const char *pattern) {
    const struct config *known = loader->first_reading;
    bool matches = false;
    loader->asks_for_remotes = true;
    for (size_t i = 0; known && i < known->count && !matches; i++) {
        const struct config_entry *entry = &known->entries[i];
        char *remote = subsection(entry->key, "remote.", ".url");
        matches = remote && entry->value && glob_matches(pattern, entry->value, false);
        free(remote);
    }
    return matches;
}

static bool holds(struct loader *loader, const char *condition) {
    const char *pattern = after_prefix(condition, "hasconfig:remote.*.url:");
    if (pattern) {
        return has_remote(loader, pattern);
    }
    if (!loader->layout) {
        return false;
    }
    if ((pattern = after_prefix(condition, "gitdir:"))) {
        return is_in_git_directory(loader, pattern, false);
    }
    if ((pattern = after_prefix(condition, "gitdir/i:"))) {
        return is_in_git_directory(loader, pattern, true);
    }
    pattern = after_prefix(condition, "onbranch:");
    return pattern && is_on_branch(loader, pattern);
}

static void add_entry(void *context, const char *key, const char *value);

// Takes over `path`, which may be NULL.
static void add_file(struct loader *loader, char *path) {
    if (!path || loader->files_read++ >= MOST_FILES) {
        free(path);
        return;
    }
    const char *outer = loader->file;
    loader->file = inputs_add(loader->inputs, path).path;
    config_file_read(loader->file, add_entry, loader);
    loader->file = outer;
}

static void include(struct loader *loader, const char *value) {
    char *path = config_expand_path(value);
    if (path && path_is_absolute(path)) {
        add_file(loader, alloc_string(path));
    } else if (path && loader->file) {
        add_file(loader, beside(loader->file, path));
    }
    free(path);
}

static void add_entry(void *context, const char *key, const char *value) {
    struct loader *loader = context;
    struct config *config = &loader->config;
    struct config_entry entry = {alloc_string(key), value ? alloc_string(value) : NULL};
    config->entries =
        alloc_grow(config->entries, &config->capacity, config->count + 1, sizeof entry);
    config->entries[config->count++] = entry;

    char *condition = subsection(key, "includeif.", ".path");
    if (value && (strcmp(key, "include.path") == 0 || (condition && holds(loader, condition)))) {
        include(loader, value);
    }
    free(condition);
}

static char *numbered_variable(const struct loader *loader, const char *prefix, long number) {
    char name[64];
    snprintf(name, sizeof name, "%s%ld", prefix, number);
    return variables_get(loader->top, name);
}

// Only the subsection, between the first dot and the last, keeps its case.
static char *normalised_key(const char *key) {
    char *copy = alloc_string(key);
    const char *first = copy + strcspn(copy, ".");
    const char *last = strrchr(copy, '.');
    for (char *at = copy; *at; at++) {
        if ((at < first || at > last) && *at >= 'A' && *at <= 'Z') {
            *at = (char)(*at - 'A' + 'a');
        }
    }
    return copy;
}

static bool add_numbered(struct loader *loader, long number) {
    char *key = numbered_variable(loader, "GIT_CONFIG_KEY_", number);
    char *value = numbered_variable(loader, "GIT_CONFIG_VALUE_", number);
    bool is_set = key && value;
    if (is_set) {
        char *normalised = normalised_key(key);
        add_entry(loader, normalised, value);
        free(normalised);
    }
    free(key);
    free(value);
    return is_set;
}

static void add_variables(struct loader *loader) {
    char *count_text = variables_get(loader->top, "GIT_CONFIG_COUNT");
    long count = count_text ? strtol(count_text, NULL, 10) : 0;
    free(count_text);
    for (long i = 0; i < count; i++) {
        if (!add_numbered(loader, i)) {
            return;
        }
    }
}

static void add_system_file(struct loader *loader) {
    char *no_system = variables_get(loader->top, "GIT_CONFIG_NOSYSTEM");
    char *named = variables_get(loader->top, "GIT_CONFIG_SYSTEM");
    if (!no_system || !config_is_true(no_system)) {
        const char *file = named ? named : git_system_config();
        add_file(loader, file ? path_from_outside(file) : NULL);
    }
    free(no_system);
    free(named);
}

static void add_everything(struct loader *loader) {
    add_system_file(loader);
    char *global_file = variables_get(loader->top, "GIT_CONFIG_GLOBAL");
    if (global_file) {
        add_file(loader, path_from_outside(global_file));
    } else {
        add_file(loader, config_user_file("config"));
        add_file(loader, expand_home("~/.gitconfig"));
    }
    free(global_file);
    const struct layout *layout = loader->layout;
    if (layout) {
        add_file(loader, alloc_format("%s/config", layout->common));
    }
    if (layout && layout->has_worktree_config) {
        add_file(loader, alloc_format("%s/config.worktree", layout->own));
    }
    add_variables(loader);
}

static struct config load(struct loader first) {
    struct loader second = first;
    add_everything(&first);
    if (!first.asks_for_remotes) {
        return first.config;
    }
    second.first_reading = &first.config;
    add_everything(&second);
    config_free(&first.config);
    return second.config;
}

struct config config_load(const struct layout *layout, struct inputs *inputs) {
    return load((struct loader){.top = layout->top, .layout = layout, .inputs = inputs});
}

struct config config_load_outside(const struct layout *layout, struct inputs *inputs) {
    return load((struct loader){.top = layout->top, .inputs = inputs});
}

const struct config_entry *config_find(const struct config *config, const char *key) {
    for (size_t i = config->count; i-- > 0;) {
        if (strcmp(config->entries[i].key, key) == 0) {
            return &config->entries[i];
        }
    }
    return NULL;
}

void config_free(struct config *config) {
    for (size_t i = 0; i < config->count; i++) {
        free(config->entries[i].key);
        free(config->entries[i].value);
    }
    free(config->entries);
}
