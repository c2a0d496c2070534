// These systems have Unix sockets for the purpose, which libuv serves as they are.
#include "os/named_pipe.h"

int named_pipe_listen(struct named_pipe **opened, uv_loop_t *loop, const char *name,
                      named_pipe_visitor *on_client, void *context) {
    (void)opened;
    (void)loop;
    (void)name;
    (void)on_client;
    (void)context;
    return UV_ENOTSUP;
}

int named_pipe_connect(const char *name) {
    (void)name;
    return UV_ENOTSUP;
}

void named_pipe_close(struct named_pipe *pipe) {
    (void)pipe;
}
