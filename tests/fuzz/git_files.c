// Feeds arbitrary bytes to the readers of git's files, as an index and as ignore rules.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "git/ignore.h"
#include "git/tracked.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char path[32];
    int file = memfd_create("input", 0);
    if (write(file, data, size) != (ssize_t)size) {
        abort();
    }
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    struct tracked tracked = tracked_load(path);
    tracked_has(&tracked, "a/b/c.log");
    tracked_free(&tracked);

    struct ignore_rules *rules = ignore_load(path, 0);
    ignore_match(rules, &(struct ignore_query){.path = "/a/b/a/b/c.log"});
    ignore_match(rules, &(struct ignore_query){"/A", .is_directory = true, .fold_case = true});
    ignore_free(rules);
    close(file);
    return 0;
}
