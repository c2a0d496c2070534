#include "git/exclusion.h"

#include "alloc.h"

// A directory that is not excluded, with its .gitignore, and the directories above it.
struct rule_chain {
    size_t length; // Of its name.
    struct ignore_rules *rules;
    struct rule_chain *above;
};

static void enter(struct exclusion *exclusion, const char *path, size_t length) {
    char *file = alloc_format("%.*s/.gitignore", (int)length, path);
    struct rule_chain *chain = alloc_zeroed(sizeof *chain);
    *chain = (struct rule_chain){length, ignore_load(file, length), exclusion->chain};
    exclusion->chain = chain;
    free(file);
}

static void leave(struct exclusion *exclusion) {
    struct rule_chain *chain = exclusion->chain;
    exclusion->chain = chain->above;
    ignore_free(chain->rules);
    free(chain);
}

static bool rules_exclude(const struct exclusion *exclusion, const struct ignore_query *query) {
    enum ignore_verdict verdict = ignore_match(exclusion->strongest, query);
    if (exclusion->only_strongest) {
        return verdict == IGNORE_EXCLUDED;
    }
    for (const struct rule_chain *chain = exclusion->chain; chain && verdict == IGNORE_UNDECIDED;
         chain = chain->above) {
        verdict = ignore_match(chain->rules, query);
    }
    if (verdict == IGNORE_UNDECIDED) {
        verdict = scope_match(exclusion->top, query);
    }
    return verdict == IGNORE_EXCLUDED;
}

// Goes down from the top, since no rule can bring back what lies in an excluded directory.
bool exclusion_applies(struct exclusion *exclusion, const char *path, bool is_directory) {
    const struct scope *top = exclusion->top;
    if (!path[top->workdir_length]) {
        return false;
    }
    while (exclusion->chain &&
           strncmp(path, exclusion->last_path, exclusion->chain->length + 1) != 0) {
        leave(exclusion);
    }
    free(exclusion->last_path);
    exclusion->last_path = alloc_string(path);
    if (!exclusion->chain) {
        enter(exclusion, path, top->workdir_length);
    }
    for (;;) {
        size_t end = exclusion->chain->length + 1;
        end += strcspn(path + end, "/");
        char *reached = alloc_format("%.*s", (int)end, path);
        struct ignore_query query = {reached, is_directory || path[end] == '/',
                                     top->spelling.fold_case, top->spelling.precompose};
        bool excluded = rules_exclude(exclusion, &query);
        free(reached);
        if (excluded || !path[end]) {
            return excluded;
        }
        enter(exclusion, path, end);
    }
}

void exclusion_free(struct exclusion *exclusion) {
    while (exclusion->chain) {
        leave(exclusion);
    }
    ignore_free(exclusion->strongest);
    free(exclusion->last_path);
}
