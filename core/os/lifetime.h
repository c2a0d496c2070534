// What ends this process, and what must not.
#pragma once

// Ends it, even if it is stuck or stopped, once its parent has been gone for `grace_seconds`.
void lifetime_end_with_parent(unsigned grace_seconds);

// After this, a write to a closed pipe only fails.
void lifetime_survive_broken_pipes(void);

// After this, a write past a limit on file size only fails, as on a full disk.
void lifetime_survive_size_limit(void);
