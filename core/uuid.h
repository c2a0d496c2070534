#pragma once

enum {
    UUID_SIZE = 37 // With the closing NUL.
};

// Writes a random (version 4) UUID in lower case. Returns 0 or a libuv error.
int uuid_make_text(char text[UUID_SIZE]);
