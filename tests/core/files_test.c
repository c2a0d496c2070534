#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "files.h"

static char folder[64];

static int enter_folder(void **state) {
    (void)state;
    (void)snprintf(folder, sizeof folder, "/tmp/watchkeep-files-XXXXXX");
    umask(022);
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where) {
    (void)status, (void)kind, (void)where;
    return remove(path);
}

static int leave_folder(void **state) {
    (void)state;
    return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void assert_holds(const char *path, const char *expected) {
    char content[64] = {0};
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_int_equal(fread(content, 1, sizeof content - 1, file), strlen(expected));
    assert_int_equal(fclose(file), 0);
    assert_string_equal(content, expected);
}

static unsigned mode_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void assert_no_temporary(void) {
    glob_t found;
    assert_int_equal(glob("*.tmp", 0, NULL, &found), GLOB_NOMATCH);
}

static void a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode(void **state) {
    (void)state;
    assert_int_equal(file_replace("a", "one", 3, 0), 0);
    assert_int_equal(mode_of("a") & 0777, 0644);
    assert_int_equal(chmod("a", 0664), 0);
    assert_int_equal(file_replace("a", "two", 3, 0), 0);
    assert_int_equal(mode_of("a") & 0777, 0664);
    assert_int_equal(file_replace("a", "three", 5, FILE_PRIVATE), 0);
    assert_int_equal(mode_of("a") & 0777, 0600);
    assert_holds("a", "three");
    assert_no_temporary();
}

static void a_link_is_written_through(void **state) {
    (void)state;
    assert_int_equal(file_replace("real", "one", 3, 0), 0);
    assert_int_equal(symlink("real", "link"), 0);
    assert_int_equal(file_replace("link", "two", 3, 0), 0);
    assert_true(S_ISLNK(mode_of("link")));
    assert_holds("real", "two");
}

static void a_special_file_behind_a_link_is_not_replaced(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_int_equal(symlink("pipe", "link"), 0);
    assert_int_equal(file_replace("link", "x", 1, 0), -EINVAL);
    assert_true(S_ISFIFO(mode_of("pipe")));
    assert_no_temporary();
}

static void a_write_that_runs_out_of_room_leaves_the_old_content(void **state) {
    (void)state;
    assert_int_equal(file_append("a", "one\n", 4, 0), 0);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){6, usual.rlim_max});
    int appended = file_append("a", "too long\n", 9, 0);
    int replaced = file_replace("a", "too long\n", 9, 0);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(appended, -EFBIG);
    assert_int_equal(replaced, -EFBIG);
    assert_holds("a", "one\n");
    assert_no_temporary();
}

static void a_failed_append_does_not_cut_a_shared_file(void **state) {
    (void)state;
    assert_int_equal(file_append("a", "one\n", 4, FILE_SHARED), 0);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){6, usual.rlim_max});
    int appended = file_append("a", "too long\n", 9, FILE_SHARED);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(appended, -EFBIG);
    assert_holds("a", "one\nto");
}

static void appending_to_a_fifo_fails_instead_of_waiting(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_int_equal(file_append("pipe", "x", 1, 0), -ENXIO);
}

int main(void) {
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode),
        IN_FOLDER(a_link_is_written_through),
        IN_FOLDER(a_special_file_behind_a_link_is_not_replaced),
        IN_FOLDER(a_write_that_runs_out_of_room_leaves_the_old_content),
        IN_FOLDER(a_failed_append_does_not_cut_a_shared_file),
        IN_FOLDER(appending_to_a_fifo_fails_instead_of_waiting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
