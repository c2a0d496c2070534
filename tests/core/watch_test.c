#include "watch_fixture.h"

static void reports_changes_but_not_what_was_there(void **state) {
    (void)state;
    sh("mkdir -p a/b && touch kept a/edited a/b/deleted");
    start();
    expect_news("");
    assert_int_equal(status().files, 3);
    assert_int_equal(status().directories, 3);
    sh("echo x >a/edited && rm a/b/deleted && touch new && mkdir empty");
    expect_news("-a/b/deleted ~a/edited +new");
    expect_news("");
}

static void merges_changes_relative_to_each_revision(void **state) {
    (void)state;
    sh("touch old");
    start();
    uint64_t first = barrier();
    sh("rm old && touch brief lasting");
    uint64_t second = barrier();
    sh("echo x >old && rm brief && echo x >lasting");
    uint64_t third = barrier();
    assert_string_equal(changes_since(first), "+lasting ~old");
    assert_string_equal(changes_since(second), "-brief ~lasting +old");
    assert_string_equal(changes_since(third), "");
    assert_int_equal(barrier(), third);
}

static void an_atomic_save_is_one_change_each_time(void **state) {
    (void)state;
    sh("touch file");
    start();
    for (int save = 0; save < 3; save++) {
        sh("cat file >file.tmp && echo x >>file.tmp");
        barrier();
        sh("mv file.tmp file");
        expect_news("~file");
    }
}

static void history_stays_small_and_is_freed(void **state) {
    (void)state;
    sh("mkdir gone && touch gone/file log");
    start();
    for (int line = 0; line < 100; line++) {
        append_to("log");
        barrier();
    }
    assert_int_equal(status().history, 1);
    sh("rm -r gone");
    expect_news("-gone/file ~log");
    watcher_forget(fixture.watcher, fixture.revision);
    assert_int_equal(status().history, 0);
}

static void follows_renamed_directories(void **state) {
    (void)state;
    sh("mkdir -p a/b ../outside/c && touch a/b/f ../outside/c/g");
    start();
    sh("mv a z && mv ../outside in");
    expect_news("-a/b/f +in/c/g +z/b/f");
    sh("echo x >z/b/f && echo x >in/c/g");
    expect_news("~in/c/g ~z/b/f");
    uint64_t before = fixture.revision;
    sh("mv z ../z");
    expect_news("-z/b/f");
    sh("mv ../z z");
    expect_news("+z/b/f");
    assert_string_equal(changes_since(before), "");
}

static void a_name_can_change_its_kind(void **state) {
    (void)state;
    sh("mkdir was-folder && touch was-folder/f was-file");
    start();
    sh("rm -r was-folder was-file && mkdir was-file && touch was-folder was-file/f");
    expect_news("-was-file +was-file/f +was-folder -was-folder/f");
}

static void skips_names_and_never_follows_links(void **state) {
    (void)state;
    sh("mkdir -p a/node_modules/x ../outside && ln -s ../outside link");
    start();
    sh("touch a/node_modules/x/f ../outside/f a/skipped && ln -s . loop && mkfifo pipe");
    expect_news("+loop +pipe");
    assert_int_equal(status().directories, 2);
}

static void keeps_the_bytes_of_odd_names(void **state) {
    (void)state;
    start();
    append_to("line\nbreak \xff");
    expect_news("+line\nbreak \xff");
}

static void recovers_exactly_from_an_overflow(void **state) {
    (void)state;
    sh("mkdir -p a/b && touch a/b/moved deleted edited untouched");
    start();
    overflow_queue();
    sh("mv a z && rm deleted && echo x >edited && mkdir -p new/deep && touch new/deep/f");
    expect_news("-a/b/moved -deleted ~edited +new/deep/f +z/b/moved");
    assert_int_equal(status().recoveries, 1);
    sh("echo x >z/b/moved && echo x >new/deep/f");
    expect_news("~new/deep/f ~z/b/moved");
    assert_int_equal(status().watches, 5);
}

// The test holds the old root open, which keeps the kernel from announcing its deletion.
static void survives_a_root_deleted_and_made_again(void **state) {
    (void)state;
    sh("touch both old");
    start();
    uint64_t before = fixture.revision;
    sh("rm -r ~/project");
    int held = open(".", O_RDONLY);
    assert_int_equal(chdir(fixture.home), 0);
    expect_news("-both -old");
    assert_true(status().root_missing);
    sh("mkdir project && echo x >project/both && touch project/new");
    expect_news("+both +new");
    assert_false(status().root_missing);
    assert_string_equal(changes_since(before), "~both +new -old");
    sh("mv project away && mkdir project && touch project/other");
    expect_news("-both -new +other");
    sh("echo x >project/other && touch away/f");
    expect_news("~other");
    close(held);
}

static void scans_directories_past_the_watch_budget(void **state) {
    (void)state;
    sh("for d in a b c; do mkdir -p $d/deep && touch $d/deep/f; done");
    fixture.options.max_watches = 3;
    start();
    assert_int_equal(status().watches, 3);
    assert_int_equal(status().scanned, 4);
    assert_string_equal(status().scan_reason, "max_watches");
    sh("for d in a b c; do echo x >$d/deep/f; done");
    expect_news("~a/deep/f ~b/deep/f ~c/deep/f");
    sh("rm -r a b");
    expect_news("-a/deep/f -b/deep/f");
    expect_news("");
    assert_int_equal(status().scanned, 0);
}

static void gives_up_past_the_file_limit(void **state) {
    (void)state;
    sh("mkdir a && touch a/1 a/2 a/3");
    fixture.options.max_files = 3;
    start();
    assert_string_equal(status().state, "ready");
    sh("touch a/4");
    expect_news("");
    assert_string_equal(status().state, "too_large");
    assert_int_equal(status().watches + status().files, 0);
    stop();
    start();
    assert_string_equal(status().state, "too_large");
}

static void an_unreadable_directory_is_admitted_and_not_taken_as_deleted(void **state) {
    (void)state;
    // Permissions do not bind root, so for this test root becomes somebody else.
    uid_t user = geteuid();
    sh(user == 0 ? "mkdir locked && touch locked/f && chown -R 65534 ~"
                 : "mkdir locked && touch locked/f");
    assert_int_equal(seteuid(user == 0 ? 65534 : user), 0);
    start();
    append_to("locked/new");
    chmod("locked", 0);
    expect_news("");
    assert_int_equal(status().unreadable, 1);
    assert_int_equal(status().unreadable_error, UV_EACCES);
    chmod("locked", 0755);
    expect_news("+locked/new");
    assert_int_equal(status().unreadable, 0);
    assert_int_equal(seteuid(user), 0);
}

static void a_path_past_the_system_limit_is_admitted(void **state) {
    (void)state;
    start();
    sh("mkdir -p $(for i in $(seq 25); do printf '%0200d/' 0; done) && touch f");
    expect_news("+f");
    assert_int_equal(status().unreadable_error, UV_ENAMETOOLONG);
}

static void announces_changes_with_no_barrier(void **state) {
    (void)state;
    fixture.options.poll_interval_ms = 1;
    start();
    sh("touch f");
    while (fixture.announcements == 0) {
        uv_run(&fixture.loop, UV_RUN_ONCE);
    }
    assert_string_equal(changes_since(fixture.revision), "+f");
}

static void sets_no_timer_while_everything_is_watched(void **state) {
    (void)state;
    fixture.options.poll_interval_ms = 1;
    start();
    uv_run(&fixture.loop, UV_RUN_NOWAIT);
    assert_int_equal(uv_backend_timeout(&fixture.loop), -1);
}

static void can_be_closed_in_mid_crawl(void **state) {
    (void)state;
    sh("mkdir -p $(seq -f '%g/a/b' 100)");
    for (int turns = 0; turns < 3; turns++) {
        open_watcher(fixture.root);
        assert_int_not_equal(watcher_sync(fixture.watcher), 0);
        for (int turn = 0; turn < turns && fixture.ticket == 0; turn++) {
            uv_run(&fixture.loop, UV_RUN_ONCE);
        }
        uint64_t answered = fixture.ticket;
        stop();
        assert_int_equal(fixture.ticket, answered);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_BOTH(reports_changes_but_not_what_was_there),
        WITH_BOTH(merges_changes_relative_to_each_revision),
        WITH_BOTH(an_atomic_save_is_one_change_each_time),
        WITH_BOTH(history_stays_small_and_is_freed),
        WITH_BOTH(follows_renamed_directories),
        WITH_BOTH(a_name_can_change_its_kind),
        WITH_BOTH(skips_names_and_never_follows_links),
        WITH_BOTH(keeps_the_bytes_of_odd_names),
        WITH_EVENTS(recovers_exactly_from_an_overflow),
        WITH_BOTH(survives_a_root_deleted_and_made_again),
        WITH_EVENTS(scans_directories_past_the_watch_budget),
        WITH_BOTH(gives_up_past_the_file_limit),
        WITH_BOTH(an_unreadable_directory_is_admitted_and_not_taken_as_deleted),
        WITH_BOTH(a_path_past_the_system_limit_is_admitted),
        WITH_BOTH(announces_changes_with_no_barrier),
        WITH_EVENTS(sets_no_timer_while_everything_is_watched),
        WITH_BOTH(can_be_closed_in_mid_crawl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
