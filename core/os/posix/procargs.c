// The block holds an int that counts the arguments, the program's path padded with NULs, the
// arguments, and then the variables.
#include "os/posix/procargs.h"

#include <string.h>

// Returns the word at `*at` and moves past it, or NULL if no whole one is left.
static const char *next_word(const char **at, const char *end) {
    const char *word = *at;
    const char *nul = memchr(word, '\0', (size_t)(end - word));
    if (!nul) {
        return NULL;
    }
    *at = nul + 1;
    return word;
}

void procargs_visit(const char *block, size_t size, enum procargs_part part,
                    void (*visit)(void *context, const char *word), void *context) {
    int count = 0;
    if (size < sizeof count) {
        return;
    }
    memcpy(&count, block, sizeof count);
    const char *at = block + sizeof count;
    const char *end = block + size;
    if (!next_word(&at, end)) {
        return;
    }
    while (at < end && *at == '\0') {
        at++;
    }
    const char *word = NULL;
    for (; count > 0 && (word = next_word(&at, end)); count--) {
        if (part == PROCARGS_COMMAND) {
            visit(context, word);
        }
    }
    // A program that sets its title, as Node can, leaves NULs where its arguments were.
    while (part == PROCARGS_ENVIRONMENT && (word = next_word(&at, end))) {
        if (*word) {
            visit(context, word);
        }
    }
}
