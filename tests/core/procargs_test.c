#include "os/posix/procargs.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void append(void *words, const char *word) {
    strcat(strcat(words, word), "|");
}

// `text` follows the count. The block has no byte to spare, so that a read past it is caught.
static void assert_words(int count, const char *text, size_t length, enum procargs_part part,
                         const char *expected) {
    char words[256] = "";
    char *block = malloc(sizeof count + length);
    memcpy(block, &count, sizeof count);
    memcpy(block + sizeof count, text, length);
    procargs_visit(block, sizeof count + length, part, append, words);
    free(block);
    assert_string_equal(words, expected);
}

static void tells_arguments_from_variables(void **state) {
    (void)state;
    static const char text[] = "/opt/bin/node\0\0\0node\0my dsh\0\0A=1\0HOME=/Users/me\0B=";
    assert_words(4, text, sizeof text, PROCARGS_COMMAND, "node|my dsh||A=1|");
    assert_words(4, text, sizeof text, PROCARGS_ENVIRONMENT, "HOME=/Users/me|B=|");
}

static void finds_the_variables_behind_a_title(void **state) {
    (void)state;
    static const char text[] = "/opt/bin/node\0\0\0dsh\0\0\0\0\0\0\0\0HOME=/Users/me";
    assert_words(2, text, sizeof text, PROCARGS_COMMAND, "dsh||");
    assert_words(2, text, sizeof text, PROCARGS_ENVIRONMENT, "HOME=/Users/me|");
}

static void leaves_out_what_is_cut_short(void **state) {
    (void)state;
    static const char text[] = "/bin/sh\0sh\0-c";
    assert_words(3, text, sizeof text - 1, PROCARGS_COMMAND, "sh|");
    assert_words(3, text, sizeof text - 1, PROCARGS_ENVIRONMENT, "");
    assert_words(3, text, 4, PROCARGS_COMMAND, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_arguments_from_variables),
        cmocka_unit_test(finds_the_variables_behind_a_title),
        cmocka_unit_test(leaves_out_what_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
