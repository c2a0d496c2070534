// Whether the process that once had a pid still runs.
//
// A pid means something only within one realm (on Linux, one pid namespace on one boot of one
// machine), and only until it is reused.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct pid_holder {
    uint32_t start; // Tells it from other holders of the pid. Only equality means anything.
    bool ended;     // It keeps the pid only until its parent collects it.
};

// A number for this process's realm. Returns false if the system does not say.
bool pid_realm(uint64_t *realm);

// Returns false if no process has the pid, or if it cannot be seen.
bool pid_find_holder(int pid, struct pid_holder *holder);

// True only if no process in this realm has it.
bool pid_is_unused(int pid);

// True only if no process on this machine has it, not even in a container.
bool pid_is_unused_everywhere(int pid);
