// A repository's refs and HEAD's reflog, whether they are kept in files or in reftables.
#pragma once

#include "git/inputs.h"
#include "git/layout.h"
#include "git/lookup.h"

// Reads one ref, without following it. Adds the files that decided to `inputs`.
enum lookup refs_read(const struct layout *layout, const char *name, struct ref *ref,
                      struct inputs *inputs);

// Visits at most `limit` entries, newest first. A repository need not keep any.
enum lookup refs_read_head_log(const struct layout *layout, size_t limit, reflog_visitor *visit,
                               void *context);
