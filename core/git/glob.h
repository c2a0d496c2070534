// Git's wildcards, as in ignore rules and the conditions of includes.
//
// fnmatch(3) differs: it has no `**`, takes an unclosed `[` literally, and knows `[.a.]`.
#pragma once

#include <stdbool.h>

// Only a `**` that stands between slashes, or at an end, matches a slash. No pattern costs
// exponential time.
bool glob_matches(const char *pattern, const char *text, bool fold_case);
