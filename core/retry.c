#include "retry.h"

#include "os/file.h"

enum {
    LONGEST_PAUSE_MS = 64
};

bool retry_after(struct retry *retry, int result) {
    if (!file_error_may_pass(result)) {
        return false;
    }
    if (retry->pause_ms == 0) {
        retry->pause_ms = 1;
        retry->deadline_ns = uv_hrtime() + (uint64_t)retry->patience_ms * 1000000;
    } else if (uv_hrtime() >= retry->deadline_ns) {
        return false;
    } else if (retry->pause_ms < LONGEST_PAUSE_MS) {
        retry->pause_ms *= 2;
    }
    uv_sleep(retry->pause_ms);
    return true;
}
