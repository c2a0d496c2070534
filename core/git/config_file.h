// The syntax of one configuration file, as git-config(1) defines it.
#pragma once

#include <stdbool.h>

// `key` is `section.name` or `section.subsection.name`, in lower case but for the subsection.
// `value` is NULL for a name that stands alone.
typedef void config_visitor(void *context, const char *key, const char *value);

// Visits each entry, up to the first mistake. A file that cannot be read has none.
void config_file_read(const char *path, config_visitor *visit, void *context);

bool config_is_true(const char *value);
