// Whose a file is.
#pragma once

#include <stdbool.h>

// Whether git would count it as this user's. A link is judged itself, not what it leads to.
bool owner_is_us(const char *path);
