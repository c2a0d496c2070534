// A real watcher on a temporary folder, which is also the test's working directory.
#pragma once

#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "watch/watcher.h"

#ifdef ON_LIBUV
#include "../support/system_events.h"
#endif

static struct {
    char home[64], root[96];
    uv_loop_t loop;
    struct watcher_options options;
    struct watcher *watcher;
    uint64_t ticket, revision;
    int announcements;
} fixture;

static inline void sh(const char *script) {
    if (system(script) != 0) {
        fail_msg("failed: %s", script);
    }
}

static inline void append_to(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0644);
    assert_int_equal(write(file, "x", 1), 1);
    close(file);
}

static inline void note_ticket(void *context, uint64_t ticket) {
    (void)context;
    assert_int_equal(ticket, ++fixture.ticket);
}

static inline void note_change(void *context) {
    (void)context;
    fixture.announcements++;
}

static inline uint64_t barrier(void) {
    for (uint64_t ticket = watcher_sync(fixture.watcher); fixture.ticket < ticket;) {
        uv_run(&fixture.loop, UV_RUN_ONCE);
    }
    return journal_seal(watcher_journal(fixture.watcher));
}

static inline void open_watcher(const char *root) {
    fixture.ticket = 0;
    assert_int_equal(watcher_open(&fixture.watcher, &fixture.loop, root, &fixture.options), 0);
}

static inline void start(void) {
    open_watcher(fixture.root);
    fixture.revision = barrier();
}

static inline void stop(void) {
    if (fixture.watcher) {
        watcher_close(fixture.watcher);
        fixture.watcher = NULL;
    }
    uv_run(&fixture.loop, UV_RUN_DEFAULT);
}

static inline struct watcher_status status(void) {
    return watcher_status(fixture.watcher);
}

enum {
    MOST_LINES = 4096
};

struct lines {
    char *items[MOST_LINES];
    size_t count;
};

static inline void add_line(struct lines *lines, const char *path, char sign) {
    assert_true(lines->count < MOST_LINES);
    assert_true(asprintf(&lines->items[lines->count++], "%c%s", sign, path) > 0);
}

static inline int by_path(const void *left, const void *right) {
    return strcmp(*(char *const *)left + 1, *(char *const *)right + 1);
}

// Frees the lines. The text lasts until the call after next.
static inline const char *sorted_text(struct lines *lines) {
    static char texts[2][1 << 18];
    static int turn;
    char *text = texts[turn ^= 1];
    char *end = stpcpy(text, "");
    qsort(lines->items, lines->count, sizeof *lines->items, by_path);
    for (size_t i = 0; i < lines->count; i++) {
        end = stpcpy(stpcpy(end, i ? " " : ""), lines->items[i]);
        free(lines->items[i]);
    }
    return text;
}

static inline void add_change(void *lines, const struct change *change, enum change_action action) {
    char path[TREE_PATH_SIZE];
    add_line(lines, watcher_relative_path(fixture.watcher, change->node, path), "+~-"[action]);
}

// As "+created ~modified -deleted", sorted by path.
static inline const char *changes_since(uint64_t revision) {
    struct lines lines = {0};
    journal_since(watcher_journal(fixture.watcher), revision, add_change, &lines);
    return sorted_text(&lines);
}

// What changed since the last call, as a session would ask.
static inline const char *news(void) {
    uint64_t before = fixture.revision;
    fixture.revision = barrier();
    return changes_since(before);
}

#define expect_news(expected) assert_string_equal(news(), expected)

// Fills the kernel's queue, so that every event after this is lost.
static inline void overflow_queue(void) {
    long capacity = 0;
    FILE *file = fopen("/proc/sys/fs/inotify/max_queued_events", "r");
    assert_int_equal(fscanf(file, "%ld", &capacity), 1);
    fclose(file);
    // Two names by turns, because the kernel merges repeats. Both are skipped names.
    int files[] = {creat("skipped", 0644), creat("node_modules", 0644)};
    for (long i = 0; i <= capacity; i++) {
        assert_int_equal(futimens(files[i % 2], NULL), 0);
    }
    close(files[0]);
    close(files[1]);
}

static inline int set_up(void **state) {
    static const char *const skipped[] = {".git", "node_modules", "skipped", NULL};
    (void)state;
    memset(&fixture, 0, sizeof fixture);
    fixture.options = (struct watcher_options){.skipped_names = skipped,
                                               .use_git = true,
                                               .patience_ns = WATCHER_PATIENCE_NS,
                                               .max_watches = SIZE_MAX,
                                               .max_files = SIZE_MAX,
                                               .on_synced = note_ticket,
                                               .on_change = note_change};
    assert_non_null(mkdtemp(strcpy(fixture.home, "/tmp/watchkeep-watch-XXXXXX")));
    snprintf(fixture.root, sizeof fixture.root, "%s/project", fixture.home);
    setenv("HOME", fixture.home, 1);
    setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
    unsetenv("XDG_CONFIG_HOME");
    assert_int_equal(mkdir(fixture.root, 0755), 0);
    assert_int_equal(chdir(fixture.root), 0);
    sh("printf '[user]\\nname=Test\\nemail=test@example.invalid\\n[init]\\ndefaultBranch=main\\n"
       "[protocol \"file\"]\\nallow=always\\n[maintenance]\\nauto=false\\n' >~/.gitconfig");
    return uv_loop_init(&fixture.loop);
}

static inline int set_up_polling(void **state) {
    int result = set_up(state);
    fixture.options.polling = true;
    return result;
}

static inline int tear_down(void **state) {
    (void)state;
    stop();
    char command[96];
    snprintf(command, sizeof command, "rm -rf %s", fixture.home);
    assert_int_equal(chdir("/"), 0);
    sh(command);
    return uv_loop_close(&fixture.loop);
}

#define WITH(set_up, label, test)                                                                  \
    { #test label, test, set_up, tear_down, NULL }

// Each test file is built twice: on inotify, and on libuv's events as three systems give them.
#ifdef ON_LIBUV
static inline int set_up_playing(void **state, enum played_system system) {
    system_events = (struct system_events){.system = system};
    return set_up(state);
}

static inline int set_up_libuv(void **state) {
    return set_up_playing(state, PLAY_NOTHING);
}

static inline int set_up_windows(void **state) {
    return set_up_playing(state, PLAY_WINDOWS);
}

static inline int set_up_macos(void **state) {
    return set_up_playing(state, PLAY_MACOS);
}

#define WITH_RECURSION(test)                                                                       \
    WITH(set_up_windows, " (as Windows)", test), WITH(set_up_macos, " (as macOS)", test)
#define WITH_EVENTS(test) WITH(set_up_libuv, " (libuv)", test), WITH_RECURSION(test)
#define WITH_BOTH(test) WITH_EVENTS(test)
#else
#define WITH_EVENTS(test) WITH(set_up, "", test)
#define WITH_BOTH(test) WITH_EVENTS(test), WITH(set_up_polling, " (polling)", test)
#endif
