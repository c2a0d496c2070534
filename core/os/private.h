// Files and folders that other users cannot open. Errors are libuv's.
//
// On Windows they have an access list of their own, but only on a local NTFS or ReFS volume: a file
// server may know the user as another account, whom such a list would shut out.
#pragma once

#include <stdbool.h>
#include <uv.h>

// `flags` are UV_FS_O_*, with UV_FS_O_CREAT. A file that is there already keeps its permissions.
uv_file private_open(const char *path, int flags);

int private_make_folder(const char *path);

// Makes an existing file or folder owner-only.
int private_restrict(const char *path);

// False also if that cannot be told.
bool private_is_exposed(const char *path);

// Gives `to` the access list of `from` as far as it can. Only on Windows, where a mode lacks it.
void private_copy_list(const char *from, const char *to);
