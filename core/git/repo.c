#include "git/repo.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

#ifdef __SANITIZE_ADDRESS__
// libgit2 1.5 leaks its match data whenever it opens a repository that has extensions.
const char *__lsan_default_suppressions(void) {
    return "leak:libpcre2-8";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif

static void initialise(void) {
    git_libgit2_init();
    // Git sets these by itself, for sparse checkouts and partial clones. Neither changes what is
    // read here, but libgit2 refuses a repository with an extension that it was not told about.
    const char *harmless[] = {"worktreeconfig", "partialclone"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, harmless, sizeof harmless / sizeof *harmless);
}

void repo_start_library(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, initialise);
}

const char *repo_error(void) {
    const git_error *error = git_error_last();
    return error ? error->message : "libgit2 gave no reason";
}

static int fail(int code, const char *message) {
    git_error_set_str(GIT_ERROR_REPOSITORY, message);
    return code;
}

int repo_open(git_repository **repository, const char *directory) {
    repo_start_library();
    git_buf found = {0};
    int error = git_repository_discover(&found, directory, 0, NULL);
    git_buf_dispose(&found);
    if (error) {
        return error;
    }
    error = git_repository_open_ext(repository, directory, 0, NULL);
    // With no safe.directory setting at all, libgit2 1.5 reports that setting as not found.
    if (error == GIT_EOWNER || (error && strstr(repo_error(), "safe.directory"))) {
        return fail(GIT_EOWNER, "the repository belongs to another user; to trust it, run "
                                "`git config --global --add safe.directory <its exact path>`");
    }
    if (error && strstr(repo_error(), "objectformat")) {
        return fail(GIT_ERROR, "the repository uses SHA-256 ids, which libgit2 cannot read");
    }
    if (error) {
        return GIT_ERROR;
    }
    if (git_repository_is_bare(*repository)) {
        git_repository_free(*repository);
        *repository = NULL;
        return fail(GIT_ENOTFOUND, "the repository has no working tree");
    }
    return 0;
}

static const char *operation_name(int state) {
    switch (state) {
    case GIT_REPOSITORY_STATE_MERGE:
        return "merge";
    case GIT_REPOSITORY_STATE_REVERT:
    case GIT_REPOSITORY_STATE_REVERT_SEQUENCE:
        return "revert";
    case GIT_REPOSITORY_STATE_CHERRYPICK:
    case GIT_REPOSITORY_STATE_CHERRYPICK_SEQUENCE:
        return "cherry-pick";
    case GIT_REPOSITORY_STATE_BISECT:
        return "bisect";
    case GIT_REPOSITORY_STATE_REBASE:
    case GIT_REPOSITORY_STATE_REBASE_INTERACTIVE:
    case GIT_REPOSITORY_STATE_REBASE_MERGE:
    case GIT_REPOSITORY_STATE_APPLY_MAILBOX_OR_REBASE:
        return "rebase";
    case GIT_REPOSITORY_STATE_APPLY_MAILBOX:
        return "am";
    default:
        return NULL;
    }
}

int repo_head(git_repository *repository, struct repo_head *head) {
    static const char branches[] = "refs/heads/";
    git_reference *reference = NULL;
    int error = git_reference_lookup(&reference, repository, "HEAD");
    if (error) {
        return error;
    }
    *head = (struct repo_head){.operation = operation_name(git_repository_state(repository))};
    git_oid commit;
    const char *target = git_reference_symbolic_target(reference);
    if (target) {
        size_t prefix = strncmp(target, branches, strlen(branches)) == 0 ? strlen(branches) : 0;
        snprintf(head->branch, sizeof head->branch, "%s", target + prefix);
        error = git_reference_name_to_id(&commit, repository, target);
    } else {
        commit = *git_reference_target(reference);
    }
    git_reference_free(reference);
    if (!error) {
        git_oid_tostr(head->commit, sizeof head->commit, &commit);
    }
    return error == GIT_ENOTFOUND ? 0 : error;
}

static int file_at(git_repository *repository, const git_oid *id, const char *path,
                   git_blob **blob) {
    git_object *commit = NULL;
    int error = git_object_lookup(&commit, repository, id, GIT_OBJECT_COMMIT);
    if (!error) {
        error = git_object_lookup_bypath((git_object **)blob, commit, path, GIT_OBJECT_BLOB);
    }
    git_object_free(commit);
    return error == GIT_EINVALIDSPEC ? GIT_ENOTFOUND : error;
}

int repo_file_at_head(git_repository *repository, const char *path, git_blob **blob) {
    git_oid head;
    int error = git_reference_name_to_id(&head, repository, "HEAD");
    return error ? error : file_at(repository, &head, path, blob);
}

int repo_file_versions(git_repository *repository, const char *path, size_t limit,
                       void (*visit)(void *context, const git_blob *blob), void *context) {
    // Asked for a reflog that does not exist, libgit2 would create it.
    if (git_reference_has_log(repository, "HEAD") != 1) {
        return 0;
    }
    git_reflog *log = NULL;
    int error = git_reflog_read(&log, repository, "HEAD");
    for (size_t i = 0; !error && i < limit && i < git_reflog_entrycount(log); i++) {
        const git_reflog_entry *entry = git_reflog_entry_byindex(log, i);
        const git_oid *ends[] = {git_reflog_entry_id_new(entry), git_reflog_entry_id_old(entry)};
        for (size_t end = 0; end < 2; end++) {
            git_blob *blob = NULL;
            if (file_at(repository, ends[end], path, &blob) == 0) {
                visit(context, blob);
                git_blob_free(blob);
            }
        }
    }
    git_reflog_free(log);
    return error;
}

int repo_diff(const char *old_text, size_t old_length, const char *new_text, size_t new_length,
              unsigned context, struct repo_diff *diff) {
    repo_start_library();
    *diff = (struct repo_diff){.hunks = ""};
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.context_lines = context;
    git_patch *patch = NULL;
    int error = git_patch_from_buffers(&patch, old_text, old_length, NULL, new_text, new_length,
                                       NULL, &options);
    error = error ? error : git_patch_line_stats(NULL, &diff->added, &diff->removed, patch);
    error = error ? error : git_patch_to_buf(&diff->buffer, patch);
    if (!error) {
        diff->binary = (git_patch_get_delta(patch)->flags & GIT_DIFF_FLAG_BINARY) != 0;
        const char *header_end = strstr(diff->buffer.ptr, "\n@@ ");
        if (header_end) {
            diff->hunks = header_end + 1;
            diff->length = diff->buffer.size - (size_t)(diff->hunks - diff->buffer.ptr);
        }
    }
    git_patch_free(patch);
    return error;
}
