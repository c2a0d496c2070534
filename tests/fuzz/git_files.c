// Feeds arbitrary bytes to the readers of git's files, as an index, ignore rules,
// configuration and a reftable.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "git/config_file.h"
#include "git/ignore.h"
#include "git/reftable.h"
#include "git/tracked.h"

static void take_two(void *context, const char *first, const char *second) {
    *(size_t *)context += strlen(first) + (second ? strlen(second) : 0);
}

// A table is named by a list in the same folder.
static void read_as_reftable(int table) {
    char path[32];
    int list = memfd_create("list", 0);
    dprintf(list, "%d\n", table);
    snprintf(path, sizeof path, "/proc/self/fd/%d", list);
    struct ref ref;
    size_t seen = 0;
    reftable_read(path, "refs/heads/main", &ref);
    reftable_read_log(path, "HEAD", 10, take_two, &seen);
    close(list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char path[32];
    int file = memfd_create("input", 0);
    if (write(file, data, size) != (ssize_t)size) {
        abort();
    }
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    const size_t id_sizes[] = {SHA1_SIZE, SHA256_SIZE};
    for (size_t i = 0; i < 2; i++) {
        struct tracked tracked = tracked_load(path, id_sizes[i], i == 1);
        tracked_has(&tracked, "a/b/c.log");
        tracked_free(&tracked);
    }

    struct ignore_rules *rules = ignore_load_excludes(path, 0);
    ignore_match(rules, &(struct ignore_query){.path = "/a/b/a/b/c.log"});
    ignore_match(rules, &(struct ignore_query){"/A", .is_directory = true, .fold_case = true});
    ignore_free(rules);

    size_t seen = 0;
    config_file_read(path, take_two, &seen);
    read_as_reftable(file);
    close(file);
    return 0;
}
