// Short cuts to stat many files in one folder. Walking the path is most of a stat, and these walk
// the folder's part only once. Where one is not to be had, the caller stats the whole path.
#pragma once

#include <stdbool.h>
#include <uv.h>

// As lstat, for a name in a directory that is being listed. Fills in the device, inode, mode, link
// count, size and the times of birth, modification and change. Returns false if it cannot, for any
// reason.
bool folder_lstat_listed(const uv_dir_t *stream, const char *name, uv_stat_t *info);

// Returns false if the folder cannot be held open.
bool folder_open(const char *path, uv_file *folder);

// As stat, for a path below an open folder. Fills in the device, inode, size and the times of
// modification and change. Returns 0 or a libuv error.
int folder_stat(uv_file folder, const char *relative, uv_stat_t *info);

void folder_close(uv_file folder);
