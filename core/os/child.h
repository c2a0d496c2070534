// Child processes that are spoken to over a stream (see os/stream.h). A child inherits no other
// file than those named here.
#pragma once

struct child {
    int pid;               // 0 when none runs.
    struct stream *stream; // Our end.
    void *process, *job;   // Its handles, on Windows.
};

// Runs `watchkeep <command>`, with the stream as its standard input and our standard error as both
// of its outputs. The terminal's Ctrl-C does not reach it. Returns 0 or a libuv error, which
// is UV_EFTYPE if an upgrade has put the running program out of reach.
int child_start_self(struct child *child, const char *command);

// Runs `arguments[0]` from `search_path`, with the stream as its standard input and output, and its
// standard error discarded. Both lists end in NULL. A relative entry of the path is passed over, as
// it could find a program that came with a project. Returns 0 or a libuv error.
int child_start_tool(struct child *child, const char *search_path, char *const arguments[],
                     char *const environment[]);

// Runs `program` so that it outlives us, our terminal and whoever ends our group of processes. It
// has no input, writes both outputs to the file `log`, and starts in a folder of the system. Both
// lists end in NULL. Returns its pid, or a libuv error.
int child_start_detached(const char *program, char *const arguments[], char *const environment[],
                         int log);

// Kills and reaps it, if it runs.
void child_stop(struct child *child);
