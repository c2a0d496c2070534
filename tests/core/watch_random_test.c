// Random changes to a tree, compared with scans that share no code with the watcher.
#include <ftw.h>
#include <stdatomic.h>

#include "watch_fixture.h"

enum {
    READERS = 3,
    MOST_FILES = 512
};

struct snapshot {
    uint64_t revision;
    size_t count;
    struct file {
        char path[128];
        struct stat info;
    } files[MOST_FILES];
};

static struct snapshot readers[READERS], now;

static int add_file(const char *path, const struct stat *info, int kind, struct FTW *position) {
    (void)position;
    if (kind != FTW_D && strcmp(path, "./skipped") != 0 && strcmp(path, "./node_modules") != 0) {
        assert_true(now.count < MOST_FILES);
        now.files[now.count].info = *info;
        snprintf(now.files[now.count++].path, sizeof now.files->path, "%s", path + 2);
    }
    return 0;
}

static void take_snapshot(void) {
    now.revision = barrier();
    now.count = 0;
    assert_int_equal(nftw(".", add_file, 16, FTW_PHYS), 0);
}

static const struct stat *find(const struct snapshot *snapshot, const char *path) {
    for (size_t i = 0; i < snapshot->count; i++) {
        if (strcmp(snapshot->files[i].path, path) == 0) {
            return &snapshot->files[i].info;
        }
    }
    return NULL;
}

static bool differs(const struct stat *a, const struct stat *b) {
    return a->st_ino != b->st_ino || a->st_size != b->st_size ||
           memcmp(&a->st_ctim, &b->st_ctim, sizeof a->st_ctim) != 0;
}

static const char *scanned_changes(const struct snapshot *before) {
    struct lines lines = {0};
    for (size_t i = 0; i < before->count; i++) {
        const struct stat *info = find(&now, before->files[i].path);
        if (!info || differs(info, &before->files[i].info)) {
            add_line(&lines, before->files[i].path, info ? '~' : '-');
        }
    }
    for (size_t i = 0; i < now.count; i++) {
        if (!find(before, now.files[i].path)) {
            add_line(&lines, now.files[i].path, '+');
        }
    }
    return sorted_text(&lines);
}

// So few names that they collide all the time, as files and as directories.
static void random_path(char path[8], unsigned *seed) {
    int depth = 1 + rand_r(seed) % 3;
    for (int level = 0; level < depth; level++) {
        *path++ = (char)('a' + rand_r(seed) % 3);
        *path++ = level + 1 < depth ? '/' : '\0';
    }
}

static int remove_one(const char *path, const struct stat *info, int kind, struct FTW *position) {
    (void)info, (void)kind, (void)position;
    return remove(path);
}

// Many of these fail, for a missing parent or a name of the wrong kind, which does no harm.
static void change_something(unsigned *seed) {
    static off_t unique_size;
    char path[8];
    char other[8];
    random_path(path, seed);
    random_path(other, seed);
    int choice = rand_r(seed) % 16;
    if (choice < 5) {
        mkdir(path, 0755);
    } else if (choice < 10) {
        int file = open(path, O_WRONLY | O_CREAT, 0644);
        if (file >= 0) {
            assert_int_equal(ftruncate(file, ++unique_size), 0);
            close(file);
        }
    } else if (choice < 12) {
        unlink(path);
    } else if (choice < 15) {
        rename(path, other);
    } else {
        nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    }
}

static void change_a_little(unsigned *seed) {
    for (int left = rand_r(seed) % 30; left > 0; left--) {
        change_something(seed);
        if (rand_r(seed) % 8 == 0) {
            uv_run(&fixture.loop, UV_RUN_NOWAIT);
        }
    }
}

static void change_during_an_overflow(unsigned *seed) {
    if (rand_r(seed) % 30 == 0) {
        overflow_queue();
    }
    change_a_little(seed);
}

static atomic_bool writing;

static void write_a_lot(void *seed) {
    for (int left = 300; left > 0; left--) {
        change_something(seed);
    }
    writing = false;
}

static void change_from_another_thread(unsigned *seed) {
    uv_thread_t writer;
    bool wrongly_degraded = false;
    writing = true;
    uv_thread_create(&writer, write_a_lot, seed);
    while (writing) {
        barrier();
        wrongly_degraded |= !fixture.options.polling && status().scanned + status().unreadable > 0;
    }
    uv_thread_join(&writer);
    assert_false(wrongly_degraded);
}

// Readers ask at different times, so each is compared across a different span.
static void compare_rounds(unsigned rounds, void (*change)(unsigned *seed)) {
    start();
    take_snapshot();
    for (int i = 0; i < READERS; i++) {
        readers[i] = now;
    }
    for (unsigned round = 1; round <= rounds; round++) {
        unsigned seed = round;
        change(&seed);
        take_snapshot();
        struct snapshot *reader = &readers[rand_r(&seed) % READERS];
        const char *expected = scanned_changes(reader);
        const char *found = changes_since(reader->revision);
        if (strcmp(expected, found) != 0) {
            fail_msg("round %u\nscan:    %s\nwatcher: %s", round, expected, found);
        }
        assert_int_equal(status().files, now.count);
        *reader = now;
        uint64_t oldest = now.revision;
        for (int i = 0; i < READERS; i++) {
            oldest = readers[i].revision < oldest ? readers[i].revision : oldest;
        }
        watcher_forget(fixture.watcher, oldest);
    }
}

static void matches_a_scan(void **state) {
    (void)state;
    compare_rounds(1000, change_a_little);
}

static void matches_a_scan_on_a_small_watch_budget(void **state) {
    (void)state;
    fixture.options.max_watches = 3;
    compare_rounds(1000, change_a_little);
}

static void matches_a_scan_across_overflows(void **state) {
    (void)state;
    compare_rounds(300, change_during_an_overflow);
    assert_true(status().recoveries > 0);
}

static void matches_a_scan_after_racing_a_writer(void **state) {
    (void)state;
    compare_rounds(100, change_from_another_thread);
}

static void matches_a_scan_when_every_scan_is_in_the_background(void **state) {
    (void)state;
    fixture.options.patience_ns = 0;
    compare_rounds(300, change_a_little);
    stop();
    compare_rounds(50, change_from_another_thread);
}

#ifdef ON_LIBUV
static void matches_a_scan_when_events_are_merged_into_folders(void **state) {
    (void)state;
    system_events.merges_every = 7;
    compare_rounds(300, change_a_little);
}

static void matches_a_scan_when_events_respell_names(void **state) {
    (void)state;
    system_events.folds_case = true;
    compare_rounds(300, change_a_little);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_BOTH(matches_a_scan),
        WITH_EVENTS(matches_a_scan_on_a_small_watch_budget),
        WITH_EVENTS(matches_a_scan_across_overflows),
        WITH_BOTH(matches_a_scan_when_every_scan_is_in_the_background),
        WITH_BOTH(matches_a_scan_after_racing_a_writer),
#ifdef ON_LIBUV
        WITH(set_up_macos, "", matches_a_scan_when_events_are_merged_into_folders),
        WITH_RECURSION(matches_a_scan_when_events_respell_names),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
