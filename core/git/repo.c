#include "git/repo.h"

#include "alloc.h"
#include "git/refs.h"
#include "git/spelling.h"
#include "git/trust.h"
#include "os/path.h"
#include "stat/version.h"

// Git follows no longer a chain of symbolic refs.
enum {
    MOST_HOPS = 5
};

static const char UNREADABLE_REFS[] =
    "the repository's refs are damaged, or kept in an unknown format";

static enum lookup explain(struct repo *repo, enum lookup result, const char *problem) {
    repo->problem = problem;
    return result;
}

enum lookup repo_open(struct repo *repo, const char *directory) {
    *repo = (struct repo){0};
    if (!layout_find(&repo->layout, directory)) {
        return explain(repo, LOOKUP_ABSENT, "not in the working tree of a git repository");
    }
    struct inputs unused = {0};
    bool trusted = trust_allows(&repo->layout, &unused);
    inputs_free(&unused);
    return trusted ? LOOKUP_FOUND : explain(repo, LOOKUP_FAILED, TRUST_REFUSAL);
}

static enum lookup read_ref(struct repo *repo, const char *name, struct ref *ref) {
    return refs_read(&repo->layout, name, ref, &repo->head_inputs);
}

// Reads what the refs say. They also tell of two operations, and a file of the others.
static bool read_head(struct repo *repo) {
    static const char branches[] = "refs/heads/";
    struct repo_head *head = &repo->head;
    struct ref ref;
    *head = (struct repo_head){0};
    if (read_ref(repo, "REVERT_HEAD", &ref) == LOOKUP_FOUND) {
        head->operation = "revert";
    } else if (read_ref(repo, "CHERRY_PICK_HEAD", &ref) == LOOKUP_FOUND) {
        head->operation = "cherry-pick";
    }

    enum lookup result = read_ref(repo, "HEAD", &ref);
    if (result != LOOKUP_FOUND) {
        return false;
    }
    size_t prefix = strncmp(ref.target, branches, strlen(branches)) == 0 ? strlen(branches) : 0;
    memcpy(head->branch, ref.target + prefix, sizeof ref.target - prefix);
    for (int hops = 0; result == LOOKUP_FOUND && ref.target[0] && hops < MOST_HOPS; hops++) {
        struct ref symbolic = ref;
        result = read_ref(repo, symbolic.target, &ref);
    }
    if (result == LOOKUP_FOUND) {
        memcpy(head->commit, ref.id, sizeof head->commit);
    }
    return result == LOOKUP_ABSENT || head->commit[0];
}

static bool has_file(const struct repo *repo, const char *name) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", repo->layout.own, name);
    return version_digest_at(path) != VERSION_ABSENT;
}

static const char *operation_under_way(const struct repo *repo) {
    if (has_file(repo, "rebase-merge")) {
        return "rebase";
    }
    if (has_file(repo, "rebase-apply")) {
        return has_file(repo, "rebase-apply/applying") ? "am" : "rebase";
    }
    if (has_file(repo, "MERGE_HEAD")) {
        return "merge";
    }
    if (repo->head.operation) {
        return repo->head.operation;
    }
    return has_file(repo, "BISECT_LOG") ? "bisect" : NULL;
}

enum lookup repo_head(struct repo *repo, struct repo_head *head) {
    if (repo->head_inputs.count == 0 || inputs_changed(&repo->head_inputs, NULL)) {
        inputs_free(&repo->head_inputs);
        if (!read_head(repo)) {
            inputs_free(&repo->head_inputs);
            return explain(repo, LOOKUP_FAILED, UNREADABLE_REFS);
        }
    }
    *head = repo->head;
    head->operation = operation_under_way(repo);
    return LOOKUP_FOUND;
}

enum lookup repo_file_at_head(struct repo *repo, const char *path, struct blob *blob) {
    struct repo_head head;
    if (repo_head(repo, &head) != LOOKUP_FOUND) {
        return LOOKUP_FAILED;
    }
    if (!head.commit[0]) {
        return explain(repo, LOOKUP_ABSENT, "there is no commit yet");
    }
    char *name = spelling_in_git(&repo->layout, path);
    enum lookup result = objects_read_file(&repo->objects, &repo->layout, head.commit, name, blob);
    free(name);
    return explain(repo, result,
                   result == LOOKUP_ABSENT ? "HEAD has no such file" : repo->objects.problem);
}

struct version_search {
    struct repo *repo;
    const char *path;
    void (*visit)(void *context, const struct blob *blob);
    void *context;
};

static void visit_both_ends(void *context, const char *old_id, const char *new_id) {
    const struct version_search *search = context;
    struct repo *repo = search->repo;
    const char *commits[] = {new_id, old_id};
    for (size_t i = 0; i < 2; i++) {
        struct blob blob;
        if (objects_read_file(&repo->objects, &repo->layout, commits[i], search->path, &blob) ==
            LOOKUP_FOUND) {
            search->visit(search->context, &blob);
            free(blob.content);
        }
    }
}

enum lookup repo_file_versions(struct repo *repo, const char *path, size_t limit,
                               void (*visit)(void *context, const struct blob *blob),
                               void *context) {
    char *name = spelling_in_git(&repo->layout, path);
    struct version_search search = {repo, name, visit, context};
    enum lookup result = refs_read_head_log(&repo->layout, limit, visit_both_ends, &search);
    free(name);
    return explain(repo, result, "HEAD's reflog cannot be read");
}

void repo_close(struct repo *repo) {
    objects_close(&repo->objects);
    inputs_free(&repo->head_inputs);
    layout_free(&repo->layout);
    *repo = (struct repo){0};
}
