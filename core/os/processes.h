// The other processes on this machine. Each function reads only what it names, so a caller can
// choose by the command line whose environment to look at.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef void process_visitor(void *context, int pid);
typedef void word_visitor(void *context, const char *word);

// Returns NULL, or what the user must do before processes can be listed.
const char *processes_list(process_visitor *visit, void *context);

// These visit nothing if the process has ended, or is not ours to see.
void processes_command(int pid, word_visitor *visit, void *context);
void processes_environment(int pid, word_visitor *visit, void *context); // As it was at its start.

// The user that it acts as. Returns false if that cannot be told. On Windows, where libuv gives 0
// as the owner of every file, it is 0 for our own user and 1 for any other.
bool processes_user(int pid, int64_t *user);

// Its working directory, or NULL if that cannot be told. The caller frees it.
char *processes_folder(int pid);

// A path by which we reach the file that it knows as `absolute`: a process in a container has files
// of its own. The caller frees it.
char *processes_reach(int pid, const char *absolute);
