#include "os/memory.h"

#include <sys/resource.h>
#include <uv.h>

static uint64_t lower_to_resource_limit(uint64_t bytes, int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < bytes ? limit.rlim_cur : bytes;
}

int64_t memory_limit(void) {
    uint64_t bytes = uv_get_constrained_memory(); // The control group's.
    if (bytes == 0 || bytes > INT64_MAX) {
        bytes = INT64_MAX;
    }
    bytes = lower_to_resource_limit(bytes, RLIMIT_AS);
    return (int64_t)lower_to_resource_limit(bytes, RLIMIT_DATA);
}
