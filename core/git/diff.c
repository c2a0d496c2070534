#include "git/diff.h"

#include <string.h>

#include "git/library.h"

int diff_texts(const char *old_text, size_t old_length, const char *new_text, size_t new_length,
               unsigned context, struct diff *diff) {
    library_start();
    *diff = (struct diff){.hunks = ""};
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
