#include "http/library.h"

#include <uv.h>

static struct http_library functions;
static const char *why_unusable;

#ifdef CURL_STATICLIB

static const char *find_functions(void) {
#define LINK(name) functions.name = curl_##name;
    HTTP_LIBRARY_FUNCTIONS(LINK)
    return NULL;
}

#else

static const char *find_functions(void) {
    static uv_lib_t shared;
    int error = uv_dlopen("libcurl.so.4", &shared);
#define LOAD(name)                                                                                 \
    error = error ? error : uv_dlsym(&shared, "curl_" #name, (void **)&functions.name);
    HTTP_LIBRARY_FUNCTIONS(LOAD)
    return error ? uv_dlerror(&shared) : NULL;
}

#endif

static void prepare(void) {
    why_unusable = find_functions();
    if (!why_unusable && functions.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        why_unusable = "libcurl cannot start";
    }
}

const struct http_library *http_library(const char **problem) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, prepare);
    *problem = why_unusable;
    return why_unusable ? NULL : &functions;
}
