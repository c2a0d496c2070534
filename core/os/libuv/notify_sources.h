// libuv's watches by number, and their events in one form for all systems. For one loop's thread.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <uv.h>

#include "os/notify_style.h"

enum source_news {
    SOURCE_CHANGED_AT,    // What is at the path may have changed.
    SOURCE_CHANGED_BELOW, // And so may anything below it.
    SOURCE_OVERFLOWED,
    SOURCE_ENDED, // Its folder has gone or changed as a whole.
    SOURCE_FAILED // That ends it too.
};

// `path` is absolute. For the last three kinds of news it is the watched folder's.
typedef void source_handler(void *context, int id, enum source_news news, const char *path);

// The owner fills in the first five fields.
struct sources {
    uv_loop_t *loop;
    struct notify_style style;
    source_handler *handle;
    void *context;
    int first_free_id; // The owner chooses the ids below this.

    struct source **by_id;
    size_t capacity;
    int taken; // So many ids in a row from `first_free_id` are known to be in use.
};

int sources_free_id(struct sources *sources);

// Watches the folder, in place of what had this id. Returns the id or a libuv error, or 0 if that
// very folder has this watch already.
int sources_open(struct sources *sources, int id, const char *folder);

// Frees the id, which stays taken after it has ended too.
void sources_close(struct sources *sources, int id);
void sources_close_all(struct sources *sources);
