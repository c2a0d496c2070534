// One HTTP request and its response. It blocks, so it belongs on a thread of its own. It follows no
// redirect, and takes neither proxies nor certificates from this process's environment.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    HTTP_MESSAGE_BYTES = 256
};

struct http_request {
    const char *url;
    const char *const *headers; // Ends in NULL.
    const char *body;           // NULL for a GET.
    size_t body_size;
    const char *proxy, *no_proxy; // Empty for none.
    const char *certificates;     // PEM, the only ones trusted. NULL leaves it to the TLS library.
    long connect_ms, timeout_ms;
    size_t most_bytes; // Of the response's body.
};

enum http_outcome {
    HTTP_ANSWERED, // With any status.
    HTTP_STOPPED,
    HTTP_TIMED_OUT,
    HTTP_TOO_LARGE,
    HTTP_CUT_OFF,
    HTTP_UNTRUSTED,
    HTTP_UNREACHABLE,
    HTTP_NO_LIBRARY,
};

struct http_response {
    long status;
    long long retry_after_seconds; // 0 or less if the server named no time to come.
    char *redirect;                // NULL if there is none.
    char *body;
    size_t body_size;
    char message[HTTP_MESSAGE_BYTES]; // Why there is no answer.
};

// Whatever the outcome, the response must be freed.
enum http_outcome http_exchange(const struct http_request *request, struct http_response *response);

void http_response_free(struct http_response *response);

// Ends every exchange of this process within a moment, and all later ones at once.
void http_stop(void);

bool http_is_stopped(void);
