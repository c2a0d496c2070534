#include "git/scope.h"

#include "alloc.h"
#include "git/config.h"
#include "git/trust.h"
#include "os/path.h"
#include "os/precompose.h"
#include "stat/version.h"

// Takes over `path`.
static void add_rules(struct scope *scope, char *path, size_t base_length,
                      struct ignore_rules *(*load)(const char *file, size_t base_length)) {
    struct scope_source source = {.file = inputs_add(&scope->inputs, path)};
    source.rules = load(source.file.path, base_length);
    scope->sources =
        alloc_grow(scope->sources, &scope->source_capacity, scope->source_count + 1, sizeof source);
    scope->sources[scope->source_count++] = source;
}

static char *global_rules_file(const struct config *config, const char *workdir) {
    const struct config_entry *entry = config_find(config, "core.excludesfile");
    if (!entry) {
        return config_user_file("ignore");
    }
    // Git reads it from the top of the working tree, and takes an empty name for none.
    const char *name = entry->value;
    if (!name || !*name) {
        return NULL;
    }
    char *path = config_expand_path(name);
    if (!path || path_is_absolute(path)) {
        return path;
    }
    char *whole = alloc_format("%s/%s", workdir, path);
    free(path);
    return whole;
}

static void read_repository(struct scope *scope, const struct layout *layout) {
    scope->index_file = alloc_format("%s/index", layout->own);
    scope->id_size = layout->id_size;
    struct config config = config_load(layout, &scope->inputs);
    scope->spelling = spelling_from(&config);

    for (size_t end = strlen(scope->directory); end-- > scope->workdir_length;) {
        if (scope->directory[end] == '/') {
            add_rules(scope, alloc_format("%.*s/.gitignore", (int)end, scope->directory), end,
                      ignore_load);
        }
    }
    add_rules(scope, alloc_format("%s/info/exclude", layout->common), scope->workdir_length,
              ignore_load_excludes);
    char *global = global_rules_file(&config, layout->workdir);
    if (global) {
        add_rules(scope, global, scope->workdir_length, ignore_load_excludes);
    }
    config_free(&config);
}

// With core.worktree set, a repository's working tree can be anywhere.
static bool lies_in(const char *directory, const char *workdir, size_t length) {
    return strncmp(directory, workdir, length) == 0 &&
           (directory[length] == '/' || directory[length] == '\0');
}

void scope_open(struct scope *scope, const char *directory) {
    *scope = (struct scope){.directory = alloc_string(directory), .index_version = VERSION_UNKNOWN};
    // Taken first: a `git init` that is still running shows as a change next time.
    char *marker = alloc_format("%s/.git", directory);
    uint64_t marker_version = version_digest_at(marker);

    struct layout layout;
    bool found = layout_find(&layout, directory);
    if (found && trust_allows(&layout, &scope->inputs)) {
        scope->workdir_length = strlen(layout.workdir);
        scope->open = lies_in(directory, layout.workdir, scope->workdir_length);
    } else if (found) {
        scope->error = TRUST_REFUSAL;
    }
    if (scope->open) {
        read_repository(scope, &layout);
    }
    if (scope->open && scope->workdir_length == strlen(directory)) {
        free(marker);
    } else {
        inputs_add_as(&scope->inputs, marker, marker_version);
    }
    layout_free(&layout);
}

static bool same_rules(const struct scope *a, const struct scope *b) {
    bool same = a->open == b->open && a->spelling.fold_case == b->spelling.fold_case &&
                a->spelling.precompose == b->spelling.precompose &&
                a->source_count == b->source_count;
    for (size_t i = 0; same && i < a->source_count; i++) {
        const struct scope_source *left = &a->sources[i];
        const struct scope_source *right = &b->sources[i];
        same = strcmp(left->file.path, right->file.path) == 0 &&
               (left->file.version == right->file.version || (!left->rules && !right->rules));
    }
    return same;
}

bool scope_refresh(struct scope *scope, const struct scope *refreshed) {
    if (!inputs_changed(&scope->inputs, refreshed ? &refreshed->inputs : NULL)) {
        return false;
    }
    struct scope old = *scope;
    scope_open(scope, old.directory);
    // Tracked files stay in view while the index is read again.
    scope->tracked = old.tracked;
    old.tracked = (struct tracked){0};
    // Git rewrites its configuration for every new tracking branch, which is worth no rescan.
    bool differs = (old.open || scope->open) && !same_rules(&old, scope);
    scope->index_needed = old.index_needed && !differs;
    scope_close(&old);
    return differs;
}

enum ignore_verdict scope_match(const struct scope *scope, const struct ignore_query *query) {
    enum ignore_verdict verdict = IGNORE_UNDECIDED;
    for (size_t i = 0; i < scope->source_count && verdict == IGNORE_UNDECIDED; i++) {
        verdict = ignore_match(scope->sources[i].rules, query);
    }
    return verdict;
}

bool scope_tracks(struct scope *scope, const char *path) {
    scope->index_needed = true;
    const char *relative = path + scope->workdir_length + 1;
    if (tracked_has(&scope->tracked, relative)) {
        return true;
    }
    char *composed = scope->spelling.precompose ? precompose(relative) : NULL;
    bool tracked = composed && tracked_has(&scope->tracked, composed);
    free(composed);
    return tracked;
}

void scope_close(struct scope *scope) {
    for (size_t i = 0; i < scope->source_count; i++) {
        ignore_free(scope->sources[i].rules);
    }
    free(scope->sources);
    free(scope->directory);
    inputs_free(&scope->inputs);
    free(scope->index_file);
    tracked_free(&scope->tracked);
}
