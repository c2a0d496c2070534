// What CreateProcessW is given: a program, a command line and variables.
#pragma once

#include <uv.h>

#include "os/path.h"

// Finds our own program. Until the caller closes `*pin`, nothing can take its place. Returns 0 or
// a libuv error: UV_EFTYPE if it is gone, or another is in its place.
int launch_find_self(wchar_t program[PATH_SIZE], HANDLE *pin);

// `name`.exe in one of the absolute folders, or NULL. Windows would look in the working folder
// first, where a project may have put one. The caller frees it.
wchar_t *launch_find_tool(const char *search_path, const char *name);

// Quoted so that a C program gets the same words back. NULL if one is not UTF-8. The caller frees
// it.
wchar_t *launch_command_line(char *const arguments[]);

// These variables, and those of ours that Windows's own libraries need. The caller frees it.
wchar_t *launch_environment(char *const variables[]);
