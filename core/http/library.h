// libcurl's functions. A release holds them. A build on the system's libraries loads them at first
// use, because libcurl's own thirty libraries would slow every start of the program.
#pragma once

#include <curl/curl.h>

// clang-format off
#define HTTP_LIBRARY_FUNCTIONS(X)                                                      \
    X(global_init) X(slist_append) X(slist_free_all)                                   \
    X(easy_init) X(easy_setopt) X(easy_getinfo) X(easy_strerror) X(easy_cleanup)       \
    X(multi_init) X(multi_add_handle) X(multi_perform) X(multi_poll) X(multi_info_read) \
    X(multi_remove_handle) X(multi_cleanup)
// clang-format on

struct http_library {
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` declares a member.
#define MEMBER(name) __typeof__(curl_##name) *name;
    HTTP_LIBRARY_FUNCTIONS(MEMBER)
#undef MEMBER
};

// Any thread may call it. Returns NULL, and sets `*problem`, if libcurl cannot be used.
const struct http_library *http_library(const char **problem);
