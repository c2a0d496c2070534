// What posix_spawn needs, and POSIX does not give.
#pragma once

#include <limits.h>
#include <spawn.h>

// Finds a path by which to run this program again. Returns 0 or a libuv error: UV_EFTYPE if an
// upgrade has taken it away.
int spawn_find_self(char path[PATH_MAX]);

// Leaves the child no files but the standard three, which the actions so far must have set up.
// Returns the flags to add to its attributes.
short spawn_close_other_files(posix_spawn_file_actions_t *files);
