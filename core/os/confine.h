// What the system does to hold in a process that runs untrusted scripts.
#pragma once

#include <stdint.h>

// Gives up the rights that docs/security.md lists. `on_tick` is called by the timer below, at any
// moment, as a signal handler is. Returns 0, or a libuv error after which no script may run.
int confine_self(void (*on_tick)(void));

// Ticks after `first_ms` of processor time, and then every `interval_ms` of it. A `first_ms` of 0
// stops the timer.
void confine_set_timer(int64_t first_ms, int64_t interval_ms);

// Nothing interrupts the caller any more, not even a tick that is due. Safe in `on_tick`.
void confine_hold_interruptions(void);
