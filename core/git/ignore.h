// The rules of one ignore file, as gitignore(5) defines them.
//
// libgit2 has a matcher, but it drops a `!keep.log` that undoes a parent folder's `*.log`, which
// would hide real changes, and it makes six stat calls for each path it is asked about.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum ignore_verdict {
    IGNORE_UNDECIDED,
    IGNORE_EXCLUDED,
    IGNORE_INCLUDED
};

struct ignore_query {
    const char *path; // Absolute.
    bool is_directory;
    bool fold_case, precompose; // As in struct spelling.
};

struct ignore_rules;

// Loads a .gitignore, whose rules apply below the directory named by the first `base_length` bytes
// of a query's path. A file that cannot be read gives NULL, which the functions below take as no
// rules. So does a link, which git does not follow in a working tree.
struct ignore_rules *ignore_load(const char *file, size_t base_length);

// The same for info/exclude and the user's global file, which may be links.
struct ignore_rules *ignore_load_excludes(const char *file, size_t base_length);

// The same for the text of such a file.
struct ignore_rules *ignore_parse(const char *text, size_t base_length);

// The verdict of the last rule that matches the path itself; its parents are not considered.
enum ignore_verdict ignore_match(const struct ignore_rules *rules,
                                 const struct ignore_query *query);

void ignore_free(struct ignore_rules *rules);
