// Standard input and output of a kind that no event loop can wait for, such as a file, a terminal
// or a network socket. Both functions block, and one thread may read while another writes.
#pragma once

#include <stddef.h>

// Returns how many bytes it read: 0 at the end of input, and on any failure.
size_t standard_read(char *buffer, size_t size);

// What a failure keeps it from writing is dropped.
void standard_write(const char *data, size_t size);
