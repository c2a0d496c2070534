// A thread with a loop of its own, which collects libuv's file events for one root.
//
// On Windows libuv has room for some forty events, too few to wait for the engine's loop. On macOS
// the watches of a loop share one stream, which loses events whenever one of them starts or ends.
#pragma once

#include "os/libuv/notify_mailbox.h"

struct listener;

// Returns NULL if the system refuses. The mailbox must outlive it.
struct listener *listener_start(const char *root, struct mailbox *mailbox);

// As notify_add, on any thread.
int listener_watch(struct listener *listener, const char *directory);
void listener_unwatch(struct listener *listener, int id);

// Starts to gather the events of every write that has completed.
void listener_flush(struct listener *listener);

// Ends the thread and frees it.
void listener_stop(struct listener *listener);
