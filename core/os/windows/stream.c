#include "os/windows/stream.h"

#include <inttypes.h>

#include "alloc.h"
#include "os/windows/last_error.h"

struct stream *stream_of(HANDLE pipe) {
    struct stream *stream = alloc_zeroed(sizeof *stream);
    stream->pipe = pipe;
    stream->transfer.hEvent = alloc_checked(CreateEventW(NULL, TRUE, FALSE, NULL));
    return stream;
}

// Only a pipe with a name can be read with a deadline. It has room for one client, so if anybody
// else got there first, opening it fails.
int stream_open_pair(struct stream **ours, HANDLE *theirs) {
    uint64_t number = 0;
    int error = uv_random(NULL, NULL, &number, sizeof number, 0, NULL);
    if (error) {
        return error;
    }
    char name[sizeof "//./pipe/watchkeep-child-0123456789abcdef"];
    snprintf(name, sizeof name, "\\\\.\\pipe\\watchkeep-child-%" PRIx64, number);
    // An empty descriptor gets our token's default rights, as an unnamed pipe does. With none,
    // everyone could read, and under a restricted token we could not open the other end.
    SECURITY_DESCRIPTOR rights;
    InitializeSecurityDescriptor(&rights, SECURITY_DESCRIPTOR_REVISION);
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security, .lpSecurityDescriptor = &rights};
    HANDLE pipe = CreateNamedPipeA(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, STREAM_BUFFER_SIZE, STREAM_BUFFER_SIZE, 0,
        &security);
    if (pipe == INVALID_HANDLE_VALUE) {
        return last_error();
    }
    *theirs = CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (*theirs == INVALID_HANDLE_VALUE) {
        error = last_error();
        CloseHandle(pipe);
        return error;
    }
    *ours = stream_of(pipe);
    return 0;
}

void stream_close(struct stream *stream) {
    if (stream->is_under_way) {
        CancelIoEx(stream->pipe, &stream->transfer);
        WaitForSingleObject(stream->transfer.hEvent, INFINITE);
    }
    CloseHandle(stream->pipe);
    CloseHandle(stream->transfer.hEvent);
    free(stream);
}

struct stream *stream_to_parent(void) {
    static struct stream *parent;
    if (!parent) {
        parent = stream_of(GetStdHandle(STD_INPUT_HANDLE));
    }
    return parent;
}

int64_t stream_deadline(int64_t ms) {
    return (int64_t)(uv_hrtime() / 1000000) + ms;
}

static int last_pipe_error(void) {
    DWORD error = GetLastError();
    if (error == ERROR_BROKEN_PIPE || error == ERROR_NO_DATA) {
        return UV_EPIPE;
    }
    return uv_translate_sys_error((int)error);
}

// Takes what ReadFile or WriteFile returned.
static int note_start(struct stream *stream, BOOL has_ended) {
    stream->is_under_way = has_ended || GetLastError() == ERROR_IO_PENDING;
    return stream->is_under_way ? 0 : last_pipe_error();
}

static int await_end(struct stream *stream, DWORD *moved, int64_t deadline) {
    while (!HasOverlappedIoCompleted(&stream->transfer)) {
        int64_t left = deadline - stream_deadline(0);
        if (left <= 0) {
            return UV_ETIMEDOUT;
        }
        WaitForSingleObject(stream->transfer.hEvent, left < INFINITE ? (DWORD)left : INFINITE);
    }
    stream->is_under_way = false;
    return GetOverlappedResult(stream->pipe, &stream->transfer, moved, TRUE) ? 0
                                                                             : last_pipe_error();
}

static DWORD at_most(size_t size, DWORD limit) {
    return size < limit ? (DWORD)size : limit;
}

int stream_send(struct stream *stream, const void *data, size_t size, size_t *done,
                int64_t deadline) {
    int error = 0;
    while (*done < size && !error) {
        if (stream->is_under_way) {
            DWORD sent = 0;
            error = await_end(stream, &sent, deadline);
            *done += sent;
        } else {
            DWORD count = at_most(size - *done, STREAM_BUFFER_SIZE);
            memcpy(stream->outgoing, (const char *)data + *done, count);
            error = note_start(
                stream, WriteFile(stream->pipe, stream->outgoing, count, NULL, &stream->transfer));
        }
    }
    return error;
}

int stream_receive(struct stream *stream, void *buffer, size_t size, size_t *done,
                   int64_t deadline) {
    int error = 0;
    while (*done < size && !error) {
        if (stream->taken < stream->received) {
            DWORD count = at_most(size - *done, stream->received - stream->taken);
            memcpy((char *)buffer + *done, stream->incoming + stream->taken, count);
            stream->taken += count;
            *done += count;
        } else if (stream->is_under_way) {
            error = await_end(stream, &stream->received, deadline);
        } else {
            stream->received = 0;
            stream->taken = 0;
            error = note_start(stream, ReadFile(stream->pipe, stream->incoming, STREAM_BUFFER_SIZE,
                                                NULL, &stream->transfer));
        }
    }
    return error;
}
