// Open files, through libuv's blocking calls. Those take UTF-8 names, move bytes unchanged, and on
// Windows leave others free to write, rename and delete the file. Errors are libuv's.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <uv.h>

// For a write at the descriptor's own position.
#define DESCRIPTOR_HERE ((int64_t)-1)

// The one mode that keeps other users out on Windows too (see os/private.h).
#define DESCRIPTOR_OWNER_ONLY 0600

// `flags` are UV_FS_O_*. These two return the descriptor or an error. The second waits for up to
// `patience_ms` while another program is in the way.
uv_file descriptor_try_open(const char *path, int flags, int mode);
uv_file descriptor_open(const char *path, int flags, int mode, unsigned patience_ms);

// Returns how many bytes it read, which is 0 only at the end, or an error.
int descriptor_read(uv_file file, void *buffer, size_t size, int64_t offset);

// Writes them all.
int descriptor_write(uv_file file, const void *data, size_t size, int64_t offset);

int descriptor_truncate(uv_file file, int64_t size);
int descriptor_set_mode(uv_file file, int mode);
int descriptor_sync(uv_file file);
int descriptor_close(uv_file file);
