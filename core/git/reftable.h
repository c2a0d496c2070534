// Reads refs and reflogs that are kept in git's reftable format, which libgit2 does not know.
// `list_file` is the tables.list of a stack of tables.
#pragma once

#include "git/lookup.h"

enum lookup reftable_read(const char *list_file, const char *name, struct ref *ref);

// Visits at most `limit` entries, newest first. One that has expired is still among them until git
// next compacts its table.
enum lookup reftable_read_log(const char *list_file, const char *name, size_t limit,
                              reflog_visitor *visit, void *context);
