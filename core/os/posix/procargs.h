// Reads the block that macOS gives for KERN_PROCARGS2. It is here, so that every build can test it.
#pragma once

#include <stddef.h>

enum procargs_part {
    PROCARGS_COMMAND,
    PROCARGS_ENVIRONMENT
};

// A word that the block's end cuts short is not visited.
void procargs_visit(const char *block, size_t size, enum procargs_part part,
                    void (*visit)(void *context, const char *word), void *context);
