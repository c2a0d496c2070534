// Patterns that are easy to misread, against `git check-ignore`.
#include "git/ignore.h"

#include "watch_fixture.h"

static const char *const PATHS[] = {
    "q/r", "q/x/r", "q/x/y/r", "x/q/r", "qr", "q\\/r", "q\\", "r",  "Q/R", "a",   "A",
    "b",   "-",     "]",       "[",     "[a", "a]",    "!a",  "#a", "^",   "*",   "?",
    "a ",  " a",    "a\r",     "a\tb",  "1",  ":",     ".a",  "é",  "aa",  "a/a", "a/b/a"};

enum {
    PATH_COUNT = sizeof PATHS / sizeof *PATHS
};

static bool is_ignored(const struct ignore_rules *rules, const char *relative, bool fold_case) {
    char path[64];
    size_t length = (size_t)snprintf(path, sizeof path, "/%s", relative);
    for (size_t end = 1; end <= length; end++) {
        char byte = path[end];
        if (byte == '/' || !byte) {
            path[end] = '\0';
            if (ignore_match(rules, &(struct ignore_query){path, byte == '/', fold_case, false}) ==
                IGNORE_EXCLUDED) {
                return true;
            }
            path[end] = byte;
        }
    }
    return false;
}

// Each set of rules gets a folder of its own, so that one run of git judges them all.
static size_t folders;

static void add_rules(const char *text, size_t length) {
    char file[64];
    snprintf(file, sizeof file, "%zu", folders);
    assert_int_equal(mkdir(file, 0755), 0);
    snprintf(file, sizeof file, "%zu/.gitignore", folders);
    FILE *rules = fopen(file, "w");
    fwrite(text, 1, length, rules);
    fclose(rules);
    FILE *paths = fopen("paths", "a");
    for (size_t i = 0; i < PATH_COUNT; i++) {
        fprintf(paths, "%zu/%s%c", folders, PATHS[i], '\0');
    }
    fclose(paths);
    folders++;
}

// Git answers with a source, a line, a pattern and the path, each ending in a NUL.
static bool next_is_ignored(FILE *answers) {
    char *field = NULL;
    size_t capacity = 0;
    bool ignored = false;
    for (int i = 0; i < 4; i++) {
        assert_true(getdelim(&field, &capacity, '\0', answers) > 0);
        ignored = i == 2 ? *field && *field != '!' : ignored;
    }
    free(field);
    return ignored;
}

static void expect_as_git(bool fold_case) {
    sh(fold_case ? "git config core.ignoreCase true" : "git init -q");
    FILE *answers = popen("git check-ignore --stdin -z --verbose --non-matching <paths", "r");
    for (size_t folder = 0; folder < folders; folder++) {
        char file[64];
        snprintf(file, sizeof file, "%zu/.gitignore", folder);
        struct ignore_rules *rules = ignore_load(file, 0);
        for (size_t i = 0; i < PATH_COUNT; i++) {
            bool expected = next_is_ignored(answers);
            if (expected != is_ignored(rules, PATHS[i], fold_case)) {
                char command[96];
                snprintf(command, sizeof command, "cat -A %s >&2", file);
                sh(command);
                fail_msg("git says %d of '%s', with ignoreCase %d", expected, PATHS[i], fold_case);
            }
        }
        ignore_free(rules);
    }
    pclose(answers);
}

static void reads_escapes_and_sets_as_git_does(void **state) {
    (void)state;
    static const char *const patterns[] = {"q\\/r",
                                           "q\\/",
                                           "\\/r",
                                           "q\\\\/r",
                                           "q\\",
                                           "q\\\\",
                                           "**\\/r",
                                           "q\\/**",
                                           "q/**\\/r",
                                           "q[/]r",
                                           "[a/b]",
                                           "q/[r/]",
                                           "[",
                                           "[a",
                                           "\\[a",
                                           "[]]",
                                           "[!]]",
                                           "[^a]",
                                           "[a-]",
                                           "[-a]",
                                           "[\\]]",
                                           "[b-a]",
                                           "[A-Z]",
                                           "[A]",
                                           "\\A",
                                           "[[:digit:]]",
                                           "[[:upper:]]",
                                           "[[:nope:]a]",
                                           "[[:alpha]",
                                           "[[.a.]]",
                                           "[[=a=]]",
                                           "\\!a",
                                           "\\#a",
                                           "#a",
                                           "\\*",
                                           "\\?",
                                           "a\\ ",
                                           "a  ",
                                           " a",
                                           "a\\\r\n",
                                           "a\r\r\n",
                                           "a\r",
                                           "?",
                                           "??",
                                           "/",
                                           "//",
                                           "q//r",
                                           "!",
                                           "***/r",
                                           "q/***",
                                           "\xef\xbb\xbf"
                                           "a\r\n\r\nb\r\n"};
    static const char with_nul[] = "a\0b\nr\n";
    folders = 0;
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        add_rules(patterns[i], strlen(patterns[i]));
    }
    add_rules(with_nul, sizeof with_nul - 1);
    expect_as_git(false);
    expect_as_git(true);
}

// Gits differ on stars that directly follow a path's literal start, as in `q**/r`.
static bool depends_on_version(const char *pattern) {
    const char *wildcard = pattern + strcspn(pattern, "*?[\\");
    return wildcard > pattern && wildcard[-1] != '/' && strncmp(wildcard, "**", 2) == 0;
}

static void agrees_with_git_on_random_patterns(void **state) {
    (void)state;
    static const char *const pieces[] = {
        "q",   "r", "a", "A", "x", "/", "/", "/", "*", "*", "**",        "**/", "?",  "\\",
        "\\/", "[", "[", "]", "]", "!", "^", "-", ":", " ", "[:upper:]", "[:",  ":]", "[a-r]"};
    unsigned seed = 1;
    for (folders = 0; folders < 2000;) {
        char pattern[128];
        char *end = pattern;
        for (int count = 1 + rand_r(&seed) % 6; count > 0; count--) {
            end = stpcpy(end, pieces[(size_t)rand_r(&seed) % (sizeof pieces / sizeof *pieces)]);
        }
        if (!depends_on_version(pattern)) {
            add_rules(pattern, strlen(pattern));
        }
    }
    expect_as_git(false);
    expect_as_git(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(reads_escapes_and_sets_as_git_does, set_up, tear_down),
        cmocka_unit_test_setup_teardown(agrees_with_git_on_random_patterns, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
