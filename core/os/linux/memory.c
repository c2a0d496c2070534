#include "os/memory.h"

#include <malloc.h>
#include <sys/resource.h>
#include <uv.h>

void memory_tune(void) {
    // An arena for each thread would pin the memory that its jobs have freed.
    mallopt(M_ARENA_MAX, 2);
}

void memory_release(void) {
    malloc_trim(0);
}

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
