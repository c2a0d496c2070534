#include "os/libuv/notify_thread.h"

struct loop_call {
    loop_task *task;
    void *context;
    const void *argument;
    int result;
    bool done;
};

static void on_wake(uv_async_t *wake) {
    struct loop_thread *thread = wake->data;
    uv_mutex_lock(&thread->lock);
    struct loop_call *call = thread->call;
    if (call) {
        call->result = call->task(call->context, call->argument);
        call->done = true;
        thread->call = NULL;
        uv_cond_broadcast(&thread->done);
    }
    uv_mutex_unlock(&thread->lock);
}

static void run_loop(void *loop) {
    uv_run(loop, UV_RUN_DEFAULT);
}

static int close_wake(void *wake, const void *nothing) {
    (void)nothing;
    uv_close(wake, NULL);
    return 0;
}

static void release(struct loop_thread *thread) {
    uv_loop_close(&thread->loop);
    uv_cond_destroy(&thread->done);
    uv_mutex_destroy(&thread->lock);
}

bool loop_thread_start(struct loop_thread *thread) {
    *thread = (struct loop_thread){.wake.data = thread};
    if (uv_loop_init(&thread->loop) < 0) {
        return false;
    }
    uv_mutex_init(&thread->lock);
    uv_cond_init(&thread->done);
    uv_async_init(&thread->loop, &thread->wake, on_wake);
    if (uv_thread_create(&thread->thread, run_loop, &thread->loop) < 0) {
        close_wake(&thread->wake, NULL);
        run_loop(&thread->loop);
        release(thread);
        return false;
    }
    return true;
}

int loop_thread_call(struct loop_thread *thread, loop_task *task, void *context,
                     const void *argument) {
    struct loop_call call = {.task = task, .context = context, .argument = argument};
    uv_mutex_lock(&thread->lock);
    while (thread->call) {
        uv_cond_wait(&thread->done, &thread->lock);
    }
    thread->call = &call;
    uv_async_send(&thread->wake);
    while (!call.done) {
        uv_cond_wait(&thread->done, &thread->lock);
    }
    uv_mutex_unlock(&thread->lock);
    return call.result;
}

void loop_thread_stop(struct loop_thread *thread) {
    loop_thread_call(thread, close_wake, &thread->wake, NULL);
    uv_thread_join(&thread->thread);
    release(thread);
}
