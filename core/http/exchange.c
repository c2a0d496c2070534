#include "http/exchange.h"

#include <stdatomic.h>

#include "alloc.h"
#include "http/library.h"

enum {
    STOP_CHECK_MS = 50
};
_Static_assert(HTTP_MESSAGE_BYTES >= CURL_ERROR_SIZE, "libcurl writes its message there");

static atomic_bool stopped;

struct transfer {
    const struct http_library *curl;
    CURL *easy;
    struct http_response *response;
    size_t capacity, most_bytes;
};

static size_t receive(const char *bytes, size_t unit, size_t count, void *data) {
    struct transfer *transfer = data;
    struct http_response *response = transfer->response;
    size_t size = unit * count;
    if (size == 0 || size > transfer->most_bytes - response->body_size) {
        return 0;
    }
    response->body = alloc_grow(response->body, &transfer->capacity, response->body_size + size, 1);
    memcpy(response->body + response->body_size, bytes, size);
    response->body_size += size;
    return size;
}

// An HTTPS proxy is held to the same certificates as the server.
static CURLcode set_trust(const struct transfer *transfer, const char *certificates) {
    const struct http_library *curl = transfer->curl;
    CURL *easy = transfer->easy;
    // Windows would refuse a company's own authority, which seldom has a list of revocations.
    curl->easy_setopt(easy, CURLOPT_SSL_OPTIONS, (long)CURLSSLOPT_REVOKE_BEST_EFFORT);
    curl->easy_setopt(easy, CURLOPT_PROXY_SSL_OPTIONS, (long)CURLSSLOPT_REVOKE_BEST_EFFORT);
    if (!certificates) {
        return CURLE_OK;
    }
    const CURLoption built_in[] = {CURLOPT_CAINFO, CURLOPT_CAPATH, CURLOPT_PROXY_CAINFO,
                                   CURLOPT_PROXY_CAPATH};
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++) {
        curl->easy_setopt(easy, built_in[i], NULL);
    }
    struct curl_blob blob = {(void *)certificates, strlen(certificates), CURL_BLOB_COPY};
    curl->easy_setopt(easy, CURLOPT_PROXY_CAINFO_BLOB, &blob);
    return curl->easy_setopt(easy, CURLOPT_CAINFO_BLOB, &blob);
}

static void describe(struct transfer *transfer, const struct http_request *request) {
    const struct http_library *curl = transfer->curl;
    CURL *easy = transfer->easy;
    curl->easy_setopt(easy, CURLOPT_URL, request->url);
    if (request->body) {
        curl->easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_size);
        curl->easy_setopt(easy, CURLOPT_POSTFIELDS, request->body);
    }
    curl->easy_setopt(easy, CURLOPT_PROXY, request->proxy);
    curl->easy_setopt(easy, CURLOPT_NOPROXY, request->no_proxy);
    curl->easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, request->connect_ms);
    curl->easy_setopt(easy, CURLOPT_TIMEOUT_MS, request->timeout_ms);
    curl->easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
#if LIBCURL_VERSION_NUM >= 0x075700
    curl->easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L); // No waiting for a name server that is silent.
#endif
    curl->easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
    curl->easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl->easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->response->message);
}

// As curl_easy_perform, which would look at `stopped` only once a second.
static CURLcode perform(const struct transfer *transfer) {
    const struct http_library *curl = transfer->curl;
    CURLM *multi = alloc_checked(curl->multi_init());
    CURLMcode trouble = curl->multi_add_handle(multi, transfer->easy);
    int running = 1;
    while (!trouble && running && !stopped) {
        trouble = curl->multi_perform(multi, &running);
        if (!trouble && running) {
            trouble = curl->multi_poll(multi, NULL, 0, STOP_CHECK_MS, NULL);
        }
    }
    int queued = 0;
    const CURLMsg *ending = curl->multi_info_read(multi, &queued);
    CURLcode code = trouble ? CURLE_FAILED_INIT : CURLE_ABORTED_BY_CALLBACK;
    if (ending) {
        code = ending->data.result;
    }
    curl->multi_remove_handle(multi, transfer->easy);
    curl->multi_cleanup(multi);
    return code;
}

static void read_head(const struct transfer *transfer) {
    const struct http_library *curl = transfer->curl;
    struct http_response *response = transfer->response;
    curl_off_t seconds = 0;
    const char *redirect = NULL;
    curl->easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &response->status);
    curl->easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &seconds);
    curl->easy_getinfo(transfer->easy, CURLINFO_REDIRECT_URL, &redirect);
    response->retry_after_seconds = seconds;
    response->redirect = redirect ? alloc_string(redirect) : NULL;
}

static enum http_outcome outcome_of(CURLcode code, long status) {
    switch (code) {
    case CURLE_OK:
        return HTTP_ANSWERED;
    case CURLE_ABORTED_BY_CALLBACK:
        return HTTP_STOPPED;
    case CURLE_OPERATION_TIMEDOUT:
        return HTTP_TIMED_OUT;
    case CURLE_WRITE_ERROR:
        return HTTP_TOO_LARGE;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_CERTPROBLEM:
        return HTTP_UNTRUSTED;
    case CURLE_GOT_NOTHING:
        return HTTP_CUT_OFF;
    default:
        return status ? HTTP_CUT_OFF : HTTP_UNREACHABLE;
    }
}

enum http_outcome http_exchange(const struct http_request *request,
                                struct http_response *response) {
    *response = (struct http_response){0};
    const char *problem = NULL;
    const struct http_library *curl = http_library(&problem);
    if (!curl) {
        (void)snprintf(response->message, sizeof response->message, "%s", problem);
        return HTTP_NO_LIBRARY;
    }
    struct transfer transfer = {
        .curl = curl,
        .easy = alloc_checked(curl->easy_init()),
        .response = response,
        .most_bytes = request->most_bytes,
    };
    struct curl_slist *headers = NULL;
    for (const char *const *header = request->headers; *header; header++) {
        headers = alloc_checked(curl->slist_append(headers, *header));
    }
    curl->easy_setopt(transfer.easy, CURLOPT_HTTPHEADER, headers);
    describe(&transfer, request);

    CURLcode code = set_trust(&transfer, request->certificates);
    if (code == CURLE_OK) {
        code = perform(&transfer);
    }
    read_head(&transfer);
    if (!response->message[0]) {
        (void)snprintf(response->message, sizeof response->message, "%s",
                       curl->easy_strerror(code));
    }
    curl->easy_cleanup(transfer.easy);
    curl->slist_free_all(headers);
    return outcome_of(code, response->status);
}

void http_response_free(struct http_response *response) {
    free(response->redirect);
    free(response->body);
}

void http_stop(void) {
    stopped = true;
}

bool http_is_stopped(void) {
    return stopped;
}
