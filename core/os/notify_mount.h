// Which file systems keep quiet about changes.
#pragma once

#include <stdbool.h>

// Whether the folder is on a mount that another machine or a user-space program also writes to.
// Such a mount raises events for this machine's own writes only, so no trial write can find it out.
bool notify_mount_is_shared(const char *folder);
