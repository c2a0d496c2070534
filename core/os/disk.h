// What kind of storage a file is on.
#pragma once

#include <stdbool.h>

// True only for a file system that is known to be this machine's own, and not a network's.
bool disk_is_local(const char *path);
