// Terminals that do not take UTF-8 bytes as they come. Only a Windows console is one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

// Whether the stream leads to one, so that text for it must go through console_write.
bool console_is_at(FILE *stream);

// Shows whole UTF-8 characters, and obeys the escape sequences among them. It leaves the console's
// code page and modes as they were. Returns false on failure.
bool console_write(FILE *stream, const char *text, size_t size);
