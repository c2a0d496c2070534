// Tries a call on a file again while another program may be in its way (see os/file.h).
//
//     struct retry retry = {.patience_ms = RETRY_PATIENT_MS};
//     do {
//         error = …;
//     } while (retry_after(&retry, error));
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    RETRY_BRIEF_MS = 20,     // For reads, which may run on the loop.
    RETRY_PATIENT_MS = 3000, // For changes. A virus scanner can take over a second.
};

struct retry {
    unsigned patience_ms;
    unsigned pause_ms; // 0 until the first failure.
    uint64_t deadline_ns;
};

// If `result` is an error that may pass and there is patience left, pauses and returns true.
bool retry_after(struct retry *retry, int result);
