// Words for a libuv error. Both are in English, and the same on every system.
#pragma once

// Such as "ENOENT".
const char *error_name(int error);

// Such as "No such file or directory".
const char *error_description(int error);
