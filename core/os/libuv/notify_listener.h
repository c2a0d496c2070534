// A thread with a loop of its own, which collects libuv's file events for one root.
//
// On Windows libuv has room for some forty events, too few to wait for the engine's loop. On macOS
// the watches of a loop share one stream, which loses events whenever one of them starts or ends.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <uv.h>

struct listener_hint {
    char *path; // From the root.
    bool below; // If it is a folder, anything in it may have changed too.
};

// What has gathered since it was last taken. The taker frees the hints and their paths.
struct listener_news {
    struct listener_hint *hints;
    size_t count, capacity;
    bool overflowed; // Events were lost.
    bool unsure;     // A flush ended without its cookie.
};

struct listener;

// Returns NULL if the system refuses. `bell` is rung when there is news, and when a flush ends.
struct listener *listener_start(const char *root, uv_async_t *bell);

// As notify_add, on any thread.
int listener_watch(struct listener *listener, const char *directory);
void listener_unwatch(struct listener *listener, int id);

// Starts to gather the events of every write that has completed.
void listener_flush(struct listener *listener);
bool listener_is_flushed(struct listener *listener);

bool listener_is_deaf(struct listener *listener);
bool listener_has_news(struct listener *listener);
struct listener_news listener_take(struct listener *listener);
void listener_free_news(struct listener_news *news);

// The bell is never rung after this.
void listener_silence(struct listener *listener);

// Ends the thread and frees it.
void listener_stop(struct listener *listener);
