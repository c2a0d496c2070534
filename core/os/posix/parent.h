// Ending with the process that started this one.
#pragma once

// As lifetime_end_with_parent.
void parent_outlive_by(unsigned grace_seconds);

// The same with no grace, for a process that has nothing to finish.
void parent_serve_as_worker(void);
