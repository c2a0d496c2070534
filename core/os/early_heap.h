// Memory for the main thread's many small blocks. Most runs are so short that page faults are the
// largest part of them, so where that helps, the first blocks lie in a row that is mapped at once.
#pragma once

#include <stddef.h>

// Like realloc, but a `new_size` of 0 frees. It also takes blocks that came from malloc.
// `old_size` counts only if there is a block. For one thread alone.
void *early_heap_resize(void *block, size_t old_size, size_t new_size);
