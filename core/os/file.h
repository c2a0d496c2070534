// What systems do differently with files, beyond what libuv evens out. Errors are libuv's.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <unistd.h>
#include <uv.h>

// Whether the same call may succeed in a moment. On Windows a virus scanner, an indexer or any
// reader can hold a file, and a name stays taken until its deleted file is closed by all.
bool file_error_may_pass(int error);

// What to add to an error's description where that would mislead, starting with a space; or "".
const char *file_error_note(int error);

// As access(2). `rights` are R_OK, W_OK and X_OK.
int file_check_access(const char *path, int rights);

// One try to rename, in place of a file that may be read-only or open for reading.
int file_try_rename(const char *from, const char *to);

// Makes a creation, rename or removal of `path` durable.
int file_sync_parent(const char *path);

// Takes the kernel's exclusive lock, which lasts until the descriptor is closed and keeps out only
// others who ask for it. UV_EAGAIN if one of them has it. The file must be open for reading.
int file_try_lock(uv_file file);

// Maps the file's start for reading. The mapping outlives the descriptor. NULL on failure.
const void *file_map(uv_file file, size_t size);
void file_unmap(const void *bytes, size_t size);

// Clears what two of libuv's stat calls could disagree on for one unchanged file.
void file_settle_stat(uv_stat_t *info);
