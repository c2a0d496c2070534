// A thread that runs a loop of its own, and does there what other threads ask.
#pragma once

#include <stdbool.h>
#include <uv.h>

struct loop_call;

struct loop_thread {
    uv_loop_t loop;
    uv_thread_t thread;
    uv_async_t wake;
    uv_mutex_t lock; // For `call`.
    uv_cond_t done;
    struct loop_call *call;
};

typedef int loop_task(void *context, const void *argument);

// Returns false if the system refuses.
bool loop_thread_start(struct loop_thread *thread);

// Runs the task on the thread, waits for it and returns its result.
int loop_thread_call(struct loop_thread *thread, loop_task *task, void *context,
                     const void *argument);

// Waits for the thread to end. All handles that tasks have opened must be closing.
void loop_thread_stop(struct loop_thread *thread);
