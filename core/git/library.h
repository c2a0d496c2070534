// libgit2, which makes diffs and reads objects.
#pragma once

// Initialises it the first time. That takes milliseconds, so it waits until it is needed.
void library_start(void);

// The cause of this thread's last failure.
const char *library_error(void);
