// Windows paths as text. It is compiled everywhere, so that every system can test it.
#pragma once

#include <stddef.h>

// Rewrites any spelling as the engine's, which is never longer: forward slashes, an upper-case
// drive and no `\\?\`. A relative path stays relative.
void windows_path_respell(char *path);

// The length of the `C:/` or `//server/share` that a respelt path begins with; 0 if it has none.
size_t windows_path_top(const char *path);
