#include "os/errors.h"

#include <errno.h>
#include <stddef.h>
#include <uv.h>

struct words {
    int error;
    const char *name;
    const char *description;
};

// Each C library has words of its own, and libuv has others. These are glibc's, on every system.
static const struct words WORDS[] = {
    {UV_E2BIG, "E2BIG", "Argument list too long"},
    {UV_EACCES, "EACCES", "Permission denied"},
    {UV_EAGAIN, "EAGAIN", "Resource temporarily unavailable"},
    {UV_EBADF, "EBADF", "Bad file descriptor"},
    {UV_EBUSY, "EBUSY", "Device or resource busy"},
    {UV_EEXIST, "EEXIST", "File exists"},
    {UV_EFBIG, "EFBIG", "File too large"},
    {UV_EINTR, "EINTR", "Interrupted system call"},
    {UV_EINVAL, "EINVAL", "Invalid argument"},
    {UV_EIO, "EIO", "Input/output error"},
    {UV_EISDIR, "EISDIR", "Is a directory"},
    {UV_ELOOP, "ELOOP", "Too many levels of symbolic links"},
    {UV_EMFILE, "EMFILE", "Too many open files"},
    {UV_EMLINK, "EMLINK", "Too many links"},
    {UV_ENAMETOOLONG, "ENAMETOOLONG", "File name too long"},
    {UV_ENFILE, "ENFILE", "Too many open files in system"},
    {UV_ENODEV, "ENODEV", "No such device"},
    {UV_ENOENT, "ENOENT", "No such file or directory"},
    {UV_ENOMEM, "ENOMEM", "Cannot allocate memory"},
    {UV_ENOSPC, "ENOSPC", "No space left on device"},
    {UV_ENOSYS, "ENOSYS", "Function not implemented"},
    {UV_ENOTDIR, "ENOTDIR", "Not a directory"},
    {UV_ENOTEMPTY, "ENOTEMPTY", "Directory not empty"},
    {UV_ENOTSUP, "ENOTSUP", "Operation not supported"},
    {UV_ENXIO, "ENXIO", "No such device or address"},
    {UV_EPERM, "EPERM", "Operation not permitted"},
    {UV_EPIPE, "EPIPE", "Broken pipe"},
    {UV_EROFS, "EROFS", "Read-only file system"},
    {UV_ETIMEDOUT, "ETIMEDOUT", "Connection timed out"},
    {UV_ETXTBSY, "ETXTBSY", "Text file busy"},
    {UV_EXDEV, "EXDEV", "Invalid cross-device link"},
#ifndef _WIN32 // libuv passes these on, but has no words for them.
    {-EDQUOT, "EDQUOT", "Disk quota exceeded"},
    {-ENOLCK, "ENOLCK", "No locks available"},
    {-ESTALE, "ESTALE", "Stale file handle"},
#endif
};

static const struct words *words_for(int error) {
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        if (WORDS[i].error == error) {
            return &WORDS[i];
        }
    }
    return NULL;
}

const char *error_name(int error) {
    const struct words *words = words_for(error);
    return words ? words->name : uv_err_name(error);
}

const char *error_description(int error) {
    const struct words *words = words_for(error);
    return words ? words->description : uv_strerror(error);
}
