// Words for a negative errno, which here is also what a libuv error is. Both are in English.
#pragma once

// Such as "ENOENT".
const char *error_name(int error);

// Such as "No such file or directory".
const char *error_description(int error);
