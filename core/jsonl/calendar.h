// Dates in UTC. The C library of Windows knows none past the year 3000.
#pragma once

#include <stdint.h>

enum {
    CALENDAR_TEXT_SIZE = sizeof "1970-01-01T00:00:00" - 1
};

// Writes a second of the years 1970 to 9999 in that form, with no NUL after it.
void calendar_write(int64_t second, char text[CALENDAR_TEXT_SIZE]);
