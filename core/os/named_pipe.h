// A pipe of Windows that only our own user can open, and only from this machine. The one that libuv
// makes can be read by everybody, also over the network.
#pragma once

#include <uv.h>

// `fd` is the callee's, for uv_pipe_open.
typedef void named_pipe_visitor(void *context, int fd);

struct named_pipe;

// Returns 0 or a libuv error: UV_EADDRINUSE if the name is taken, and UV_ENOTSUP on other systems.
int named_pipe_listen(struct named_pipe **opened, uv_loop_t *loop, const char *name,
                      named_pipe_visitor *on_client, void *context);

// Never waits. Returns a descriptor for uv_pipe_open, or a libuv error: UV_EACCES if the pipe is
// another user's, and UV_EBUSY while its server has yet to take up the client before us.
int named_pipe_connect(const char *name);

// Clients stay connected.
void named_pipe_close(struct named_pipe *pipe);
