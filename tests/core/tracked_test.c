#include "git/tracked.h"

#include "git/lookup.h"
#include "watch_fixture.h"

static void make_repository(void) {
    sh("git init -q && mkdir -p a/b ab docs $(printf 'long%0200d' 0) && touch a/b/f a/b.c ab/f "
       "docs/f"
       " $(echo long*0)/f $(seq -f 'a/%g' 700) && git add -A && git commit -qm start");
}

static void expect_what_git_lists(const char *after) {
    struct tracked tracked = tracked_load(".git/index", SHA1_SIZE, false);
    assert_false(tracked.damaged);
    FILE *listed = popen("git ls-files --sparse", "r");
    for (char path[512]; fgets(path, sizeof path, listed);) {
        for (char *end = strchr(path, '\n'); end; end = strrchr(path, '/')) {
            *end = '\0';
            if (!tracked_has(&tracked, path)) {
                fail_msg("after %s, %s is missing", after, path);
            }
        }
    }
    assert_int_equal(pclose(listed), 0);
    assert_false(tracked_has(&tracked, "a/b/g"));
    assert_false(tracked_has(&tracked, "doc"));
    tracked_free(&tracked);
}

static void reads_every_form_of_index(void **state) {
    (void)state;
    static const char *const steps[] = {
        "true",
        "touch a/intended && git add -N a/intended",
        "git update-index --index-version 4",
        "git update-index --split-index && echo x | tee a/b/f >new && git add -A",
        "git update-index --no-split-index --index-version 2 && git commit -qm more",
        "git sparse-checkout set --cone --sparse-index a",
    };
    make_repository();
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        sh(steps[i]);
        expect_what_git_lists(steps[i]);
    }
}

// The removals make a lone bit, words full of ones and words full of zeros in the index's bitmap.
static void a_split_index_forgets_what_was_removed(void **state) {
    (void)state;
    make_repository();
    sh("git config splitIndex.maxPercentChange 100 && git update-index --split-index"
       " && git rm -q --cached 'a/[2-4]*' a/b.c a/b/f ab/f && echo x >a/1 && git add a/1");
    expect_what_git_lists("removals");
    struct tracked tracked = tracked_load(".git/index", SHA1_SIZE, false);
    for (int number = 1; number <= 700; number++) {
        char path[16];
        snprintf(path, sizeof path, "a/%d", number);
        assert_int_equal(tracked_has(&tracked, path), strchr("234", path[2]) == NULL);
    }
    assert_false(tracked_has(&tracked, "a/b") || tracked_has(&tracked, "ab"));
    tracked_free(&tracked);
}

static void a_split_index_without_its_shared_file_is_damaged(void **state) {
    (void)state;
    make_repository();
    sh("git update-index --split-index && rm .git/sharedindex.*");
    struct tracked tracked = tracked_load(".git/index", SHA1_SIZE, false);
    assert_true(tracked.damaged);
    tracked_free(&tracked);
}

static void a_missing_index_tracks_nothing(void **state) {
    (void)state;
    struct tracked tracked = tracked_load(".git/index", SHA1_SIZE, false);
    assert_false(tracked.damaged || tracked_has(&tracked, "f"));
    tracked_free(&tracked);
}

static void a_cut_index_is_called_damaged(void **state) {
    (void)state;
    make_repository();
    sh("git update-index --index-version 4");
    for (off_t size = 400; size >= 0; size--) {
        assert_int_equal(truncate(".git/index", size), 0);
        struct tracked tracked = tracked_load(".git/index", SHA1_SIZE, false);
        assert_true(tracked.damaged);
        tracked_free(&tracked);
    }
}

static void a_fifo_is_called_damaged_instead_of_waited_for(void **state) {
    (void)state;
    sh("mkdir .git && mkfifo .git/index");
    struct tracked tracked = tracked_load(".git/index", SHA1_SIZE, false);
    assert_true(tracked.damaged);
    tracked_free(&tracked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(reads_every_form_of_index, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_split_index_forgets_what_was_removed, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_split_index_without_its_shared_file_is_damaged, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_missing_index_tracks_nothing, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_cut_index_is_called_damaged, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_fifo_is_called_damaged_instead_of_waited_for, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
