#include "os/memory.h"

#include <uv.h>

// All threads share one heap as it is.
void memory_tune(void) {}

void memory_release(void) {
    // HeapOptimizeResources and version 1 of its request, which mingw-w64 does not declare.
    DWORD request[] = {1, 0};
    HeapSetInformation(NULL, (HEAP_INFORMATION_CLASS)3, request, sizeof request);
}

int64_t memory_limit(void) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job;
    size_t bytes = INT64_MAX;
    if (!QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job,
                                   NULL)) {
        return INT64_MAX;
    }
    DWORD limits = job.BasicLimitInformation.LimitFlags;
    if (limits & JOB_OBJECT_LIMIT_PROCESS_MEMORY && job.ProcessMemoryLimit < bytes) {
        bytes = job.ProcessMemoryLimit;
    }
    if (limits & JOB_OBJECT_LIMIT_JOB_MEMORY && job.JobMemoryLimit < bytes) {
        bytes = job.JobMemoryLimit;
    }
    return (int64_t)bytes;
}
