// What is special to libuv's events: they are late, respelled or missing, and a cookie awaits them.
#include <sys/inotify.h>

#include "watch_fixture.h"

// The first name that the spy saw made, without a cookie's numbers.
static const char *made_in(int inotify) {
    static char name[NAME_MAX + 1];
    union {
        struct inotify_event event;
        char bytes[4096];
    } queue;
    if (read(inotify, &queue, sizeof queue) <= 0) {
        return "";
    }
    snprintf(name, sizeof ".watchkeep-barrier", "%s", queue.event.name);
    return name;
}

static int spy_on(const char *folder, uint32_t events) {
    int inotify = inotify_init1(IN_NONBLOCK);
    assert_true(inotify_add_watch(inotify, folder, events) > 0);
    return inotify;
}

static void expect_cookies_in(const char *folder) {
    barrier(); // One that finds new ignore rules scans, and needs no cookie.
    int spy = spy_on(folder, IN_CREATE);
    barrier();
    assert_string_equal(made_in(spy), ".watchkeep-barrier");
    close(spy);
}

static void await_events_again(void) {
    while (status().scan_reason) {
        barrier();
    }
}

static void one_watch_covers_the_tree(void **state) {
    (void)state;
    sh("mkdir -p a/b/c d");
    start();
    sh("mkdir -p e/f && touch a/b/c/old e/f/new");
    expect_news("+a/b/c/old +e/f/new");
    assert_int_equal(system_events.open_watches, 1);
    stop();
    assert_int_equal(system_events.open_watches, 0);
}

// Else Windows could not finish deleting it.
static void lets_go_of_a_root_that_is_deleted(void **state) {
    (void)state;
    start();
    assert_int_equal(chdir(fixture.home), 0);
    sh("rmdir project");
    while (system_events.open_watches > 0) {
        uv_run(&fixture.loop, UV_RUN_NOWAIT);
    }
    sh("mkdir project && touch project/f");
    expect_news("+f");
}

static void a_new_file_costs_no_scan_of_the_folders_beside_it(void **state) {
    (void)state;
    sh("mkdir -p src/deep && touch src/deep/f");
    start();
    // A barrier that is late on a busy machine scans everything, so this has many tries.
    bool was_listed = true;
    for (int try = 0; was_listed && try < 50; try++) {
        int spy = spy_on("src/deep", IN_OPEN);
        char event[sizeof(struct inotify_event) + NAME_MAX + 1];
        sh("mktemp src/XXXXXX >/dev/null && mktemp ./XXXXXX >/dev/null");
        assert_string_not_equal(news(), "");
        was_listed = read(spy, event, sizeof event) > 0;
        close(spy);
    }
    assert_false(was_listed);
}

static void a_change_of_case_leaves_no_ghost(void **state) {
    (void)state;
    sh("mkdir -p folder && touch folder/f readme");
    system_events.folds_case = true;
    start();
    sh("mv readme README");
    expect_news("+README -readme");
    sh("mv folder Folder");
    expect_news("+Folder/f -folder/f");
    assert_int_equal(status().files, 2);
}

static void names_are_those_of_the_listing(void **state) {
    (void)state;
    sh("mkdir -p a/b && touch a/b/edited a/b/deleted top");
    system_events.folds_case = true;
    start();
    sh("echo x >a/b/edited && echo x >top && rm a/b/deleted && touch a/b/New");
    expect_news("+a/b/New -a/b/deleted ~a/b/edited ~top");
}

static void a_late_cookie_costs_a_scan_and_no_change(void **state) {
    (void)state;
    sh("mkdir a");
    start();
    system_events.holds_back = true;
    sh("touch a/f");
    expect_news("+a/f");
    assert_int_equal(status().recoveries, 0);
    system_events.holds_back = false;
    sh("touch a/g");
    expect_news("+a/g");
}

static void polls_while_no_event_comes_and_says_so(void **state) {
    (void)state;
    sh("mkdir a");
    start();
    system_events.swallows = INT_MAX;
    for (int check = 0; check < 5; check++) {
        append_to("a/f");
        expect_news(check ? "~a/f" : "+a/f");
    }
    assert_string_equal(status().backend, "polling");
    assert_string_equal(status().scan_reason, "no_events");
    assert_int_equal(status().scanned, 2);
    system_events.swallows = 0;
    await_events_again();
    assert_string_equal(status().backend, "played");
}

static void a_watch_that_starts_late_misses_nothing(void **state) {
    (void)state;
    system_events.swallows = INT_MAX;
    start();
    system_events.swallows = 1;
    assert_int_equal(mkfifo("lost", 0644), 0);
    expect_news("+lost");
}

static void a_root_that_was_just_made_is_not_polled(void **state) {
    (void)state;
    system_events.system = PLAY_MACOS;
    system_events.recalls_root = true;
    start();
    while (system_events.recalls_root) {
        uv_run(&fixture.loop, UV_RUN_NOWAIT);
    }
    assert_null(status().scan_reason);
    sh("touch f");
    expect_news("+f");
    assert_int_equal(system_events.open_watches, 1);
}

static void polls_where_the_file_system_has_no_events(void **state) {
    (void)state;
    system_events.refusal = UV_EISDIR; // libuv's word for ERROR_INVALID_FUNCTION
    start();
    sh("touch f");
    expect_news("+f");
    assert_string_equal(status().scan_reason, "no_events");
}

static void a_read_only_project_is_scanned(void **state) {
    (void)state;
    // Permissions do not bind root, so for this test root becomes somebody else.
    uid_t user = geteuid();
    sh("touch f && chmod 666 f && chmod 555 . && chmod 755 ~");
    assert_int_equal(seteuid(user == 0 ? 65534 : user), 0);
    start();
    append_to("f");
    expect_news("~f");
    assert_string_equal(status().scan_reason, "no_events");
    assert_int_equal(seteuid(user), 0);
    sh("chmod 755 .");
    await_events_again();
}

static void cookies_go_where_they_disturb_least(void **state) {
    (void)state;
    start();
    expect_cookies_in(".");
    sh("git init -q && mkdir -p ../elsewhere/memory && ln -s ../elsewhere .agents");
    expect_cookies_in(".git");
    sh("rm .agents && mkdir -p .agents/memory && echo .agents >.gitignore");
    expect_cookies_in(".agents/memory");
    stop();
    sh("test -z \"$(find ~ -name '.watchkeep-*')\"");
}

static void cookies_that_were_left_are_swept_and_never_counted(void **state) {
    (void)state;
    sh("mkdir -p .watchkeep-barrier-1-1-1 .git/.watchkeep-barrier-1-1-2 "
       "a/.watchkeep-barrier-2-1-1");
    start();
    assert_int_equal(status().directories, 2);
    sh("test \"$(find . -name '.watchkeep-*-1-1-*')\" = ''");
}

static void two_watchers_do_not_wake_each_other(void **state) {
    (void)state;
    start();
    struct watcher *first = fixture.watcher;
    start();
    expect_news("");
    watcher_close(fixture.watcher);
    fixture.watcher = first;
    assert_int_equal(fixture.announcements, 0);
    assert_int_equal(status().history, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_RECURSION(one_watch_covers_the_tree),
        WITH_RECURSION(lets_go_of_a_root_that_is_deleted),
        WITH_EVENTS(a_new_file_costs_no_scan_of_the_folders_beside_it),
        WITH_RECURSION(a_change_of_case_leaves_no_ghost),
        WITH_RECURSION(names_are_those_of_the_listing),
        WITH_RECURSION(a_late_cookie_costs_a_scan_and_no_change),
        WITH_RECURSION(polls_while_no_event_comes_and_says_so),
        WITH_RECURSION(a_watch_that_starts_late_misses_nothing),
        WITH_RECURSION(a_root_that_was_just_made_is_not_polled),
        WITH_EVENTS(polls_where_the_file_system_has_no_events),
        WITH_EVENTS(a_read_only_project_is_scanned),
        WITH_EVENTS(cookies_go_where_they_disturb_least),
        WITH_EVENTS(cookies_that_were_left_are_swept_and_never_counted),
        WITH_EVENTS(two_watchers_do_not_wake_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
