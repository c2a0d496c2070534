#pragma once

#include <uv.h>

// Why this thread's last call to Windows failed, as a libuv error.
static inline int last_error(void) {
    return uv_translate_sys_error((int)GetLastError());
}
