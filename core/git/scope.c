#include "git/scope.h"

#include <stdio.h>

#include "alloc.h"
#include "git/repo.h"
#include "stat/version.h"

static char *join(const char *directory, size_t length, const char *rest) {
    char *path = NULL;
    return alloc_checked(asprintf(&path, "%.*s%s", (int)length, directory, rest) < 0 ? NULL : path);
}

// Takes over `path`.
static struct scope_source *follow(struct scope *scope, char *path) {
    scope->sources = alloc_grow(scope->sources, &scope->source_capacity, scope->source_count + 1,
                                sizeof *scope->sources);
    struct scope_source *source = &scope->sources[scope->source_count++];
    *source = (struct scope_source){.path = path, .version = version_digest_at(path)};
    return source;
}

static void add_rules(struct scope *scope, char *path, size_t base_length) {
    follow(scope, path)->rules = ignore_load(path, base_length);
}

static char *global_rules_file(git_config *config, const char *workdir) {
    git_buf configured = {0};
    if (git_config_get_path(&configured, config, "core.excludesFile") == 0) {
        // Git reads it from the top of the working tree, and takes an empty name for none.
        size_t length = configured.ptr[0] == '/' ? 0 : strlen(workdir);
        char *path = configured.size ? join(workdir, length, configured.ptr) : NULL;
        git_buf_dispose(&configured);
        return path;
    }
    const char *base = getenv("XDG_CONFIG_HOME");
    if (base && *base) {
        return join(base, strlen(base), "/git/ignore");
    }
    base = getenv("HOME");
    return base ? join(base, strlen(base), "/.config/git/ignore") : NULL;
}

static void read_repository(struct scope *scope, git_repository *repository) {
    const char *common = git_repository_commondir(repository);
    const char *own = git_repository_path(repository);
    scope->index_file = join(own, strlen(own), "index");
    follow(scope, join(common, strlen(common), "config"));

    for (size_t end = strlen(scope->directory); end-- > scope->workdir_length;) {
        if (scope->directory[end] == '/') {
            add_rules(scope, join(scope->directory, end, "/.gitignore"), end);
        }
    }
    add_rules(scope, join(common, strlen(common), "info/exclude"), scope->workdir_length);

    git_config *config = NULL;
    if (git_repository_config_snapshot(&config, repository) == 0) {
        int fold_case = 0;
        git_config_get_bool(&fold_case, config, "core.ignoreCase");
        scope->fold_case = fold_case;
        char *global = global_rules_file(config, git_repository_workdir(repository));
        if (global) {
            add_rules(scope, global, scope->workdir_length);
        }
        git_config_free(config);
    }
}

// With core.worktree set, a repository's working tree can be anywhere.
static bool lies_in(const char *directory, const char *workdir, size_t length) {
    return strncmp(directory, workdir, length) == 0 &&
           (directory[length] == '/' || directory[length] == '\0');
}

void scope_open(struct scope *scope, const char *directory) {
    *scope = (struct scope){.directory = alloc_string(directory), .index_version = VERSION_UNKNOWN};
    // Taken first: a `git init` that is still running shows as a change next time.
    char *marker = join(directory, strlen(directory), "/.git");
    uint64_t marker_version = version_digest_at(marker);

    git_repository *repository = NULL;
    int error = repo_open(&repository, directory);
    if (!error) {
        const char *workdir = git_repository_workdir(repository);
        scope->workdir_length = strlen(workdir) - 1;
        scope->open = lies_in(directory, workdir, scope->workdir_length);
    } else if (error != GIT_ENOTFOUND) {
        scope->error = alloc_string(repo_error());
    }
    if (scope->open) {
        read_repository(scope, repository);
    }
    if (scope->error) {
        follow(scope, join(marker, strlen(marker), "/config"));
    } else if (!scope->open || scope->workdir_length < strlen(directory)) {
        follow(scope, alloc_string(marker))->version = marker_version;
    }
    free(marker);
    git_repository_free(repository);
}

static bool same_rules(const struct scope *a, const struct scope *b) {
    bool same =
        a->open == b->open && a->fold_case == b->fold_case && a->source_count == b->source_count;
    for (size_t i = 0; same && i < a->source_count; i++) {
        const struct scope_source *left = &a->sources[i];
        const struct scope_source *right = &b->sources[i];
        same = strcmp(left->path, right->path) == 0 &&
               (left->version == right->version || (!left->rules && !right->rules));
    }
    return same;
}

bool scope_refresh(struct scope *scope) {
    for (size_t i = 0; i < scope->source_count; i++) {
        if (version_digest_at(scope->sources[i].path) == scope->sources[i].version) {
            continue;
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
    return false;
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
    return tracked_has(&scope->tracked, path + scope->workdir_length + 1);
}

void scope_close(struct scope *scope) {
    for (size_t i = 0; i < scope->source_count; i++) {
        free(scope->sources[i].path);
        ignore_free(scope->sources[i].rules);
    }
    free(scope->sources);
    free(scope->directory);
    free(scope->error);
    free(scope->index_file);
    tracked_free(&scope->tracked);
}
