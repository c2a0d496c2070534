// What is special to inotify.
#include <errno.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "watch_fixture.h"

// The kernel's limits belong to the whole machine, so its refusals are played here instead.
static bool kernel_refuses_instances;
static const char *kernel_refuses_directory;

int inotify_init1(int flags) {
    errno = EMFILE;
    return kernel_refuses_instances ? -1 : (int)syscall(SYS_inotify_init1, flags);
}

int inotify_add_watch(int fd, const char *name, uint32_t mask) {
    bool refused = kernel_refuses_directory && strstr(name, kernel_refuses_directory);
    errno = ENOSPC;
    return refused ? -1 : (int)syscall(SYS_inotify_add_watch, fd, name, mask);
}

static void sees_a_store_through_a_mapping_once_it_is_unmapped(void **state) {
    (void)state;
    sh("echo old >mapped && touch -d 2001-01-01 mapped");
    start();
    int file = open("mapped", O_RDWR);
    char *bytes = mmap(NULL, 4, PROT_WRITE, MAP_SHARED, file, 0);
    bytes[0] = 'n';
    munmap(bytes, 4);
    close(file);
    expect_news("~mapped");
}

static void a_listing_tells_which_files_have_other_names(void **state) {
    (void)state;
    start();
    uint64_t lapses = watcher_lapses(fixture.watcher);
    sh("mkdir first && touch first/f");
    expect_news("+first/f");
    assert_int_equal(watcher_lapses(fixture.watcher), lapses);
    sh("mkdir second && ln first/f second/f");
    barrier();
    assert_true(watcher_lapses(fixture.watcher) > lapses);
}

static void scans_what_the_kernel_refuses_to_watch(void **state) {
    (void)state;
    sh("mkdir refused");
    kernel_refuses_directory = "/refused";
    start();
    sh("touch refused/f");
    expect_news("+refused/f");
    assert_string_equal(status().scan_reason, "kernel_watches");
    kernel_refuses_directory = NULL;
    expect_news("");
    assert_int_equal(status().watches, 2);
}

static void polls_when_the_kernel_has_no_instance_left(void **state) {
    (void)state;
    kernel_refuses_instances = true;
    start();
    kernel_refuses_instances = false;
    sh("touch f");
    expect_news("+f");
    assert_string_equal(status().backend, "polling");
    assert_string_equal(status().scan_reason, "kernel_instances");
}

static void closing_one_that_gave_up_leaves_the_others_listening(void **state) {
    (void)state;
    sh("touch a");
    fixture.options.max_files = 0;
    start();
    struct watcher *too_large = fixture.watcher;
    // This one gets the descriptor number that the first gave back.
    fixture.options.max_files = SIZE_MAX;
    start();
    uv_run(&fixture.loop, UV_RUN_NOWAIT);
    watcher_close(too_large);
    append_to("b");
    uv_run(&fixture.loop, UV_RUN_NOWAIT);
    assert_int_equal(fixture.announcements, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_BOTH(sees_a_store_through_a_mapping_once_it_is_unmapped),
        WITH_EVENTS(a_listing_tells_which_files_have_other_names),
        WITH_EVENTS(scans_what_the_kernel_refuses_to_watch),
        WITH_EVENTS(polls_when_the_kernel_has_no_instance_left),
        WITH_EVENTS(closing_one_that_gave_up_leaves_the_others_listening),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
