// What git would store for a file of the working tree. No filter is run.
#pragma once

#include <uv.h>

#include "git/lookup.h"

struct working_ids {
    char as_it_is[ID_TEXT_SIZE];
    char with_lf[ID_TEXT_SIZE]; // With LF for each CRLF. Empty if it has none.
    bool binary;                // `text=auto` would leave it alone.
};

// 0 unless there is a regular file or a link.
uint32_t working_file_mode(const char *path, uv_stat_t *info);

// Returns whether it could be read. A link is not followed.
bool working_file_hash(const char *path, size_t id_size, struct working_ids *ids);
