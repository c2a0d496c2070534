// Each client takes an instance of the pipe. One more always waits, so the name is never free.
#include "os/named_pipe.h"

#include "os/readiness.h"
#include "os/windows/stream.h"
#include "os/windows/user.h"
#include "os/windows/wide.h"

#include <aclapi.h>

struct named_pipe {
    wchar_t *name;
    struct stream *vacant; // Its transfer is the wait for a client.
    struct readiness *readiness;
    named_pipe_visitor *on_client;
    void *context;
};

static HANDLE create_instance(const wchar_t *name, DWORD flags) {
    union user user;
    union {
        ACL list;
        char room[sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE];
        DWORD alignment;
    } allowed;
    SECURITY_DESCRIPTOR rights;
    if (!user_find(GetCurrentProcess(), &user) ||
        !InitializeAcl(&allowed.list, sizeof allowed, ACL_REVISION) ||
        !AddAccessAllowedAce(&allowed.list, ACL_REVISION, FILE_ALL_ACCESS, user.token.User.Sid) ||
        !InitializeSecurityDescriptor(&rights, SECURITY_DESCRIPTOR_REVISION) ||
        !SetSecurityDescriptorOwner(&rights, user.token.User.Sid, FALSE) ||
        !SetSecurityDescriptorDacl(&rights, TRUE, &allowed.list, FALSE)) {
        return INVALID_HANDLE_VALUE;
    }
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security, .lpSecurityDescriptor = &rights};
    return CreateNamedPipeW(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                            PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES,
                            STREAM_BUFFER_SIZE, STREAM_BUFFER_SIZE, 0, &security);
}

static void await_client(struct named_pipe *pipe) {
    struct stream *vacant = pipe->vacant;
    ResetEvent(vacant->transfer.hEvent);
    vacant->is_under_way =
        !ConnectNamedPipe(vacant->pipe, &vacant->transfer) && GetLastError() == ERROR_IO_PENDING;
    if (!vacant->is_under_way) { // A client has come already, and may have gone again.
        SetEvent(vacant->transfer.hEvent);
    }
    readiness_await(pipe->readiness, false);
}

// A client that there is no room for is hung up on.
static void on_connected(void *context) {
    struct named_pipe *pipe = context;
    HANDLE next = create_instance(pipe->name, 0);
    if (next == INVALID_HANDLE_VALUE) {
        DisconnectNamedPipe(pipe->vacant->pipe);
        await_client(pipe);
        return;
    }
    HANDLE taken = pipe->vacant->pipe;
    pipe->vacant->pipe = next;
    await_client(pipe);
    int fd = uv_open_osfhandle(taken);
    if (fd < 0) {
        CloseHandle(taken);
    } else {
        pipe->on_client(pipe->context, fd);
    }
}

int named_pipe_listen(struct named_pipe **opened, uv_loop_t *loop, const char *name,
                      named_pipe_visitor *on_client, void *context) {
    wchar_t *wide = wide_from_utf8(name);
    if (!wide) {
        return UV_EINVAL;
    }
    HANDLE first = create_instance(wide, FILE_FLAG_FIRST_PIPE_INSTANCE);
    if (first == INVALID_HANDLE_VALUE) {
        DWORD why = GetLastError();
        free(wide);
        bool is_taken = why == ERROR_ACCESS_DENIED || why == ERROR_PIPE_BUSY;
        return is_taken ? UV_EADDRINUSE : uv_translate_sys_error((int)why);
    }
    struct named_pipe *pipe = alloc_zeroed(sizeof *pipe);
    *pipe = (struct named_pipe){
        .name = wide, .vacant = stream_of(first), .on_client = on_client, .context = context};
    int error = readiness_open(&pipe->readiness, loop, pipe->vacant, on_connected, pipe);
    if (error) {
        named_pipe_close(pipe);
        return error;
    }
    await_client(pipe);
    *opened = pipe;
    return 0;
}

// All accounts share the names of pipes, but none can name another as the owner of what it makes.
static bool is_ours(HANDLE pipe) {
    union user user;
    PSID owner = NULL;
    PSECURITY_DESCRIPTOR security = NULL;
    DWORD error = GetSecurityInfo(pipe, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL,
                                  NULL, NULL, &security);
    bool ours = error == ERROR_SUCCESS && owner && user_find(GetCurrentProcess(), &user) &&
                EqualSid(owner, user.token.User.Sid);
    LocalFree(security);
    return ours;
}

int named_pipe_connect(const char *name) {
    wchar_t *wide = wide_from_utf8(name);
    if (!wide) {
        return UV_EINVAL;
    }
    // Whoever serves must not be able to act as us.
    DWORD flags = FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
    HANDLE pipe =
        CreateFileW(wide, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING, flags, NULL);
    DWORD why = GetLastError();
    free(wide);
    if (pipe == INVALID_HANDLE_VALUE) {
        return why == ERROR_ACCESS_DENIED ? UV_EACCES : uv_translate_sys_error((int)why);
    }
    if (!is_ours(pipe)) {
        CloseHandle(pipe);
        return UV_EACCES;
    }
    int fd = uv_open_osfhandle(pipe);
    if (fd < 0) {
        CloseHandle(pipe);
        return UV_EMFILE;
    }
    return fd;
}

void named_pipe_close(struct named_pipe *pipe) {
    if (pipe->readiness) {
        readiness_close(pipe->readiness);
    }
    stream_close(pipe->vacant);
    free(pipe->name);
    free(pipe);
}
