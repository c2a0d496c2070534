#include "watch_fixture.h"

#define COMMIT " && git add -A && git commit -qm change"
// A file written just before a barrier may seem to be from after it, and so counts as news.
#define AGE " && sleep 0.05"

static void ignored_trees_cost_no_watch_and_raise_nothing(void **state) {
    (void)state;
    sh("git init -q && printf 'build/\\n*.o\\n' >.gitignore && mkdir -p src build/a/b");
    start();
    sh("mkdir -p build/c src/build/d && touch build/a/f src/build/d/f src/a.o src/a.c");
    expect_news("+src/a.c");
    assert_int_equal(status().watches, 2);
    sh("rm -r build src/a.o");
    expect_news("");
}

static void ignore_files_count_only_in_a_repository_and_when_asked(void **state) {
    (void)state;
    sh("echo '*.o' >.gitignore");
    start();
    sh("touch a.o");
    expect_news("+a.o");
    sh("git init -q && touch b.o");
    expect_news("");
    stop();
    fixture.options.use_git = false;
    start();
    sh("touch c.o");
    expect_news("+c.o");
}

static void a_nested_file_can_undo_a_rule_from_above(void **state) {
    (void)state;
    sh("git init -q && mkdir a && echo '*.log' >.gitignore && echo '!keep.log' >a/.gitignore");
    start();
    sh("touch keep.log a/keep.log a/other.log");
    expect_news("+a/keep.log");
}

static void tracked_files_are_watched_inside_ignored_folders(void **state) {
    (void)state;
    sh("git init -q && mkdir -p dist/kept dist/other && touch dist/kept/app.js t.log" COMMIT
       " && printf 'dist\\n*.log\\n' >.gitignore");
    start();
    assert_string_equal(changes_since(0), "");
    sh("echo x | tee dist/kept/app.js dist/kept/map dist/other/f t.log >u.log");
    expect_news("~dist/kept/app.js ~t.log");
    assert_int_equal(status().directories, 3);
    assert_false(watcher_ignores(fixture.watcher, "dist/kept/app.js"));
    assert_true(watcher_ignores(fixture.watcher, "dist/kept/map"));
    assert_true(watcher_ignores(fixture.watcher, "dist/other/not/there"));
    assert_false(watcher_ignores(fixture.watcher, "src/not/there"));
}

static void follows_the_index(void **state) {
    (void)state;
    sh("git init -q && echo dist >.gitignore && mkdir dist && touch dist/f" AGE);
    start();
    sh("git add -f dist/f");
    expect_news("");
    sh("echo x >>dist/f");
    expect_news("~dist/f");
    sh("git rm -qf --cached dist/f");
    expect_news("");
    sh("echo x >>dist/f");
    expect_news("");
    assert_int_equal(status().directories, 1);
}

static void a_checkout_reports_tracked_files_that_match_a_rule(void **state) {
    (void)state;
    sh("git init -q && echo dist >.gitignore" COMMIT " && git checkout -qb built && mkdir dist"
       " && touch dist/app.js && git add -f dist" COMMIT " && git checkout -q main");
    start();
    sh("git checkout -q built");
    expect_news("+dist/app.js");
    sh("git checkout -q main");
    expect_news("-dist/app.js");
}

// Files written within one tick of the kernel's clock can have the same time.
static void let_file_times_advance(void) {
    sh("touch ../a; until touch ../b; [ ../b -nt ../a ]; do :; done");
}

static void edited_rules_apply_at_once_and_uncover_quietly(void **state) {
    (void)state;
    sh("git init -q && printf 'out\\n*.tmp\\n' >.gitignore && mkdir -p out/a src"
       " && touch out/a/f a.tmp src/f");
    start();
    sh("echo src >.gitignore");
    let_file_times_advance();
    sh("touch out/a/later && echo x >src/f");
    expect_news("~.gitignore +out/a/later");
    sh("echo x | tee out/a/f a.tmp >src/f");
    expect_news("~a.tmp ~out/a/f");
    sh("rm .gitignore");
    expect_news("-.gitignore");
    sh("rm src/f");
    expect_news("-src/f");
}

static void reads_every_source_of_rules(void **state) {
    (void)state;
    sh("git init -q ~ && echo /project/above >~/.gitignore && mkdir -p ~/.config/git"
       " && echo global >~/.config/git/ignore");
    start();
    sh("touch above global local custom" AGE);
    expect_news("+custom +local");
    sh("echo local >~/.git/info/exclude && echo custom >~/rules"
       " && git config core.excludesFile ~/rules");
    expect_news("");
    sh("echo x | tee above global local >custom");
    expect_news("~global");
}

static void a_relative_excludes_file_lies_in_the_working_tree(void **state) {
    (void)state;
    sh("git init -q && git config core.excludesFile rules && echo ours >rules"
       " && echo theirs >~/rules");
    assert_int_equal(chdir(fixture.home), 0);
    start();
    sh("touch project/ours project/theirs");
    expect_news("+theirs");
}

static void the_index_is_applied_to_the_deepest_tree(void **state) {
    (void)state;
    sh("git init -q && echo '*.log' >.gitignore && touch a.log"
       " && mkdir -p $(printf 'd/%.0s' $(seq 1900))" AGE);
    start();
    sh("git add -f a.log");
    expect_news("");
    append_to("a.log");
    expect_news("~a.log");
}

static void a_setting_that_changes_no_rule_costs_no_rescan(void **state) {
    (void)state;
    sh("git init -q && echo '*.log' >.gitignore && touch a.log linked && ln linked ../outside" AGE);
    start();
    // Only a rescan would find the write through the link.
    sh("echo x >../outside && git config branch.main.remote origin");
    expect_news("");
    sh("git add -f a.log");
    expect_news("");
    sh("echo x >a.log");
    expect_news("~a.log");
    sh("git config core.ignoreCase true");
    expect_news("~linked");
}

static void a_linked_worktree_has_its_own_index(void **state) {
    (void)state;
    sh("git init -q ../main && cd ../main && echo '*.log' >.gitignore" COMMIT
       " && echo shared >.git/info/exclude && git worktree add -q ../project && cd ../project"
       " && touch t.log && git add -f t.log");
    start();
    sh("echo x | tee t.log u.log >shared");
    expect_news("~t.log");
}

#define WITH_FILES "git init -q && mkdir -p a/b && touch f a/b/f" COMMIT

static void a_worktree_below_the_root_is_left_out(void **state) {
    (void)state;
    sh(WITH_FILES " && git worktree add -q trees/first");
    start();
    struct watcher_status before = status();
    assert_int_equal(before.directories, 4);
    assert_true(before.watches <= 4);
    sh("git worktree add -q trees/second && echo x | tee f trees/first/f >trees/second/a/b/f");
    expect_news("~f");
    sh("git worktree move trees/second moved && touch moved/new .gitignore");
    expect_news("+.gitignore");
    assert_int_equal(status().directories, before.directories);
    assert_int_equal(status().watches, before.watches);
    sh("git worktree remove -f trees/first && git worktree remove -f moved");
    sh("mkdir moved && touch moved/f");
    expect_news("+moved/f");
}

// The steps are git's own, with a check after each.
static void a_worktree_is_left_out_while_it_comes_and_goes(void **state) {
    (void)state;
    sh(WITH_FILES);
    for (int use_git = 0; use_git < 2; use_git++) {
        fixture.options.use_git = use_git;
        start();
        sh("mkdir -p tree .git/worktrees/tree");
        expect_news("");
        sh("touch tree/.git");
        expect_news("");
        sh("echo \"gitdir: $PWD/.git/worktrees/tree\" >tree/.git && cp -r f a tree");
        expect_news("");
        sh("rm tree/.git tree/f");
        expect_news("");
        sh("rm -r tree .git/worktrees");
        expect_news("");
        stop();
    }
}

static void a_submodule_or_a_clone_is_no_worktree(void **state) {
    (void)state;
    sh(WITH_FILES " && git clone -q . clone && git submodule -q add \"$PWD/clone\" worktrees/sub");
    start();
    sh("echo x | tee clone/f >worktrees/sub/f");
    expect_news("~clone/f ~worktrees/sub/f");
}

static void a_submodule_has_its_own_rules_and_index(void **state) {
    (void)state;
    sh("git init -q ../library && cd ../library && touch t.o" COMMIT
       " && echo '*.o' >.gitignore" COMMIT " && cd ../project && git init -q"
       " && git submodule -q add ../library sub && echo '*.log' >.gitignore");
    start();
    sh("echo x | tee a.log a.o sub/a.log sub/a.o >sub/t.o");
    expect_news("+a.o +sub/a.log ~sub/t.o");
}

static void an_unknown_kind_of_id_costs_only_the_index(void **state) {
    (void)state;
    sh("git init -q && git config core.repositoryformatversion 1"
       " && git config extensions.objectFormat future && echo '*.log' >.gitignore");
    start();
    sh("touch a.log a.txt");
    expect_news("+a.txt");
    assert_non_null(strstr(status().git_error, "index"));
}

static const char *pick(const char *const *choices, size_t count, unsigned *seed) {
    return choices[(size_t)rand_r(seed) % count];
}

#define PICK(choices, seed) pick(choices, sizeof(choices) / sizeof *(choices), seed)

static void write_random_rules(const char *file, unsigned *seed) {
    static const char *const starts[] = {"", "", "", "/", "!", "!", "!/", "#"};
    static const char *const ends[] = {"\n", "\n", "\n", "/\n", "  \n", "\r\n", "\\ \n"};
    static const char *const segments[] = {
        "a",    "b",    "A",   "*",   "**", "**",   "*.c",          "x*",     "?",
        "[ab]", "[!a]", "x.c", "x.?", "y",  "\\#n", "[[:upper:]]*", "[a-x].c"};
    FILE *rules = fopen(file, "w");
    fputs(rand_r(seed) % 8 ? "" : "\xef\xbb\xbf", rules);
    for (int lines = rand_r(seed) % 4; lines > 0; lines--) {
        fputs(PICK(starts, seed), rules);
        fputs(PICK(segments, seed), rules);
        for (int more = rand_r(seed) % 5 - 2; more > 0; more--) {
            fprintf(rules, "/%s", PICK(segments, seed));
        }
        fputs(PICK(ends, seed), rules);
    }
    fclose(rules);
}

static void read_paths(const char *command, struct lines *lines) {
    FILE *output = popen(command, "r");
    for (char line[256]; fgets(line, sizeof line, output);) {
        line[strcspn(line, "\n")] = '\0';
        add_line(lines, line, '~');
    }
    assert_int_equal(pclose(output), 0);
}

static void agrees_with_git_on_random_rules(void **state) {
    (void)state;
    sh("git init -q && for d in . a b a/a a/b b/A a/b/a; do"
       " mkdir -p $d && touch $d/x.c $d/X.C $d/y \"$d/y \" $d/#n; done"
       " && touch .gitignore a/.gitignore a/b/.gitignore && git add a/b/a/y");
    struct lines all = {0};
    read_paths("git ls-files -co", &all);
    start();
    for (unsigned round = 1; round <= 150; round++) {
        unsigned seed = round;
        write_random_rules(".gitignore", &seed);
        write_random_rules("a/.gitignore", &seed);
        write_random_rules("a/b/.gitignore", &seed);
        news();
        for (size_t i = 0; i < all.count; i++) {
            if (!strstr(all.items[i], ".gitignore")) {
                append_to(all.items[i] + 1);
            }
        }
        struct lines visible = {0};
        read_paths("git ls-files -co --exclude-standard ':!*.gitignore'", &visible);
        const char *expected = sorted_text(&visible);
        const char *found = news();
        if (strcmp(expected, found) != 0) {
            sh("tail .gitignore a/.gitignore a/b/.gitignore >&2");
            fail_msg("seed %u\ngit:     %s\nwatcher: %s", round, expected, found);
        }
    }
    sorted_text(&all);
}

static void a_linked_gitignore_is_not_followed(void **state) {
    (void)state;
    sh("git init -q ~ && echo '*.log' >~/rules && ln -s rules ~/.gitignore && mkdir a"
       " && ln -s ../../rules a/.gitignore && echo '*.o' >~/more && ln -sf ~/more "
       "~/.git/info/exclude");
    start();
    sh("touch x.log a/x.log x.o");
    expect_news("+a/x.log +x.log");
    sh("test \"$(git check-ignore x.log a/x.log x.o 2>/dev/null)\" = x.o");
}

static void folds_case_where_git_does(void **state) {
    (void)state;
    sh("git init -q && git config core.ignoreCase true && echo '*.log' >.gitignore");
    start();
    sh("touch A.LOG a.txt");
    expect_news("+a.txt");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_EVENTS(ignored_trees_cost_no_watch_and_raise_nothing),
        WITH_BOTH(ignore_files_count_only_in_a_repository_and_when_asked),
        WITH_BOTH(a_nested_file_can_undo_a_rule_from_above),
        WITH_BOTH(tracked_files_are_watched_inside_ignored_folders),
        WITH_BOTH(follows_the_index),
        WITH_BOTH(a_checkout_reports_tracked_files_that_match_a_rule),
        WITH_BOTH(edited_rules_apply_at_once_and_uncover_quietly),
        WITH_BOTH(reads_every_source_of_rules),
        WITH_EVENTS(a_relative_excludes_file_lies_in_the_working_tree),
        WITH_EVENTS(the_index_is_applied_to_the_deepest_tree),
        WITH_EVENTS(a_setting_that_changes_no_rule_costs_no_rescan),
        WITH_BOTH(a_linked_worktree_has_its_own_index),
        WITH_BOTH(a_worktree_below_the_root_is_left_out),
        WITH_BOTH(a_worktree_is_left_out_while_it_comes_and_goes),
        WITH_BOTH(a_submodule_or_a_clone_is_no_worktree),
        WITH_BOTH(a_submodule_has_its_own_rules_and_index),
        WITH_BOTH(an_unknown_kind_of_id_costs_only_the_index),
        WITH_EVENTS(agrees_with_git_on_random_rules),
        WITH_BOTH(a_linked_gitignore_is_not_followed),
        WITH_EVENTS(folds_case_where_git_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
