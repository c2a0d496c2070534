#include "lock.h"

#include <fcntl.h>
#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include <cmocka.h>

enum {
    THREADS = 4,
    ROUNDS = 25,
    FRESH = 5,
    STALE = 31
};

static char folder[PATH_MAX];
static Lock lock;

static uint64_t clock_speed = 1;

// Takes the place of libuv's, so that a wait of 30 s can be made short.
uint64_t uv_hrtime(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec) * clock_speed;
}

static int enter_folder(void **state) {
    (void)state;
    strcpy(folder, "/tmp/watchkeep-lock-XXXXXX");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_folder(void **state) {
    (void)state;
    glob_t found;
    if (glob("*", 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            remove(found.gl_pathv[i]);
        }
        globfree(&found);
    }
    return rmdir(folder);
}

static size_t count_files(const char *pattern) {
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void plant(const char *path, int age_seconds) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    assert_true(dprintf(fd, "1-another-token\n") > 0);
    struct timespec then = {.tv_sec = time(NULL) - age_seconds};
    assert_int_equal(futimens(fd, (struct timespec[]){then, then}), 0);
    close(fd);
}

static void is_private_and_leaves_nothing_behind(void **state) {
    (void)state;
    assert_int_equal(lock_acquire(&lock, "a", 0), 0);
    struct stat status;
    assert_int_equal(stat("a.lock", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    lock_release(&lock);
    assert_int_equal(count_files("*"), 0);
}

static void waits_for_a_fresh_lock_and_takes_over_a_stale_one(void **state) {
    (void)state;
    plant("a.lock", FRESH);
    assert_int_equal(lock_acquire(&lock, "a", 100), UV_ETIMEDOUT);
    lock_release(&lock);
    assert_int_equal(count_files("a.lock"), 1);
    plant("a.lock", STALE);
    assert_int_equal(lock_acquire(&lock, "a", 0), 0);
    assert_int_equal(count_files("*"), 1);
}

static void leaves_a_stale_lock_to_whoever_has_claimed_it(void **state) {
    (void)state;
    plant("a.lock", STALE);
    plant("a.lock.steal", FRESH);
    assert_int_equal(lock_acquire(&lock, "a", 0), UV_ETIMEDOUT);
    plant("a.lock.steal", STALE);
    assert_int_equal(lock_acquire(&lock, "a", 0), 0);
}

static void write_lock(const char *path, const char *token) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    assert_true(dprintf(fd, "%s", token) > 0);
    close(fd);
}

// The child is left a zombie.
static pid_t die_holding_the_lock(void) {
    pid_t child = fork();
    if (child == 0) {
        _exit(lock_acquire(&lock, "a", 0) == 0 && link("a.lock", "a.lock.steal") == 0 ? 0 : 1);
    }
    siginfo_t ending;
    assert_int_equal(waitid(P_PID, (id_t)child, &ending, WEXITED | WNOWAIT), 0);
    assert_int_equal(ending.si_status, 0);
    return child;
}

static void takes_over_at_once_from_a_dead_holder(void **state) {
    (void)state;
    pid_t zombie = die_holding_the_lock();
    assert_int_equal(lock_acquire(&lock, "a", 0), 0);
    lock_release(&lock);
    waitpid(zombie, NULL, 0);

    waitpid(die_holding_the_lock(), NULL, 0);
    struct timespec later = {.tv_sec = time(NULL) + 3600};
    assert_int_equal(utimensat(AT_FDCWD, "a.lock", (struct timespec[]){later, later}, 0), 0);
    assert_int_equal(lock_acquire(&lock, "a", 0), 0);
    lock_release(&lock);
    assert_int_equal(count_files("*"), 0);
}

static void tells_a_live_holder_from_an_earlier_one_with_its_pid(void **state) {
    (void)state;
    char token[LOCK_TOKEN_SIZE];
    assert_int_equal(lock_token_create(token), 0);
    write_lock("a.lock", token);
    assert_int_equal(lock_acquire(&lock, "a", 0), UV_ETIMEDOUT);
    strchr(token, '-')[1] ^= 1; // another start time
    write_lock("a.lock", token);
    assert_int_equal(lock_acquire(&lock, "a", 0), 0);
}

static void waits_for_a_holder_whose_pid_means_nothing_here(void **state) {
    (void)state;
    write_lock("a.lock", "2147483647-0b5e8f0e-6f0c-8a52-9d57-0c1d1c1f7a11\n");
    struct timespec then = {.tv_sec = time(NULL) - FRESH};
    assert_int_equal(utimensat(AT_FDCWD, "a.lock", (struct timespec[]){then, then}, 0), 0);
    assert_int_equal(lock_acquire(&lock, "a", 0), UV_ETIMEDOUT);
}

static void outwaits_a_lock_and_a_claim_from_the_future(void **state) {
    (void)state;
    plant("a.lock", -3600);
    plant("a.lock.steal", -3600);
    assert_int_equal(lock_acquire(&lock, "a", 0), UV_ETIMEDOUT);
    clock_speed = 100;
    int result = lock_acquire(&lock, "a", 100 * LOCK_STALE_MS);
    clock_speed = 1;
    assert_int_equal(result, 0);
}

static void does_not_release_a_lock_that_has_changed_hands(void **state) {
    (void)state;
    assert_int_equal(lock_acquire(&lock, "a", 0), 0);
    plant("a.lock", 0);
    lock_release(&lock);
    assert_int_equal(count_files("a.lock"), 1);
    assert_int_equal(count_files("a.lock.steal"), 0);
}

static void does_not_release_without_the_claim(void **state) {
    (void)state;
    assert_int_equal(lock_acquire(&lock, "a", 0), 0);
    plant("a.lock.steal", 0);
    lock_release(&lock);
    assert_int_equal(count_files("*"), 2);
}

static void moves_aside_what_is_not_a_regular_file(void **state) {
    (void)state;
    assert_int_equal(mkdir("a.lock", 0700), 0);
    assert_int_equal(symlink("elsewhere", "a.lock.steal"), 0);
    assert_int_equal(lock_acquire(&lock, "a", 0), 0);
    lock_release(&lock);
    assert_int_equal(count_files("a.lock*.broken-????????"), 2);
    assert_int_equal(count_files("*"), 2);
}

static void fails_at_once_without_a_folder(void **state) {
    (void)state;
    assert_int_equal(lock_acquire(&lock, "missing/a", LOCK_TIMEOUT_MS), UV_ENOENT);
}

static void count_slowly(void *counter) {
    _Atomic int *count = counter;
    Lock own;
    for (int round = 0; round < ROUNDS && lock_acquire(&own, "a", LOCK_TIMEOUT_MS) == 0; round++) {
        int before = *count;
        uv_sleep(1);
        *count = before + 1;
        lock_release(&own);
    }
}

static void excludes_threads_of_one_process(void **state) {
    (void)state;
    plant("a.lock", STALE);
    _Atomic int count = 0;
    uv_thread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(uv_thread_create(&threads[i], count_slowly, (void *)&count), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        uv_thread_join(&threads[i]);
    }
    assert_int_equal(count, THREADS * ROUNDS);
    assert_int_equal(count_files("*"), 0);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, remove_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(is_private_and_leaves_nothing_behind),
        IN_FOLDER(waits_for_a_fresh_lock_and_takes_over_a_stale_one),
        IN_FOLDER(leaves_a_stale_lock_to_whoever_has_claimed_it),
        IN_FOLDER(takes_over_at_once_from_a_dead_holder),
        IN_FOLDER(tells_a_live_holder_from_an_earlier_one_with_its_pid),
        IN_FOLDER(waits_for_a_holder_whose_pid_means_nothing_here),
        IN_FOLDER(outwaits_a_lock_and_a_claim_from_the_future),
        IN_FOLDER(does_not_release_a_lock_that_has_changed_hands),
        IN_FOLDER(does_not_release_without_the_claim),
        IN_FOLDER(moves_aside_what_is_not_a_regular_file),
        IN_FOLDER(fails_at_once_without_a_folder),
        IN_FOLDER(excludes_threads_of_one_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
