#include "jsonl/transcript.h"

#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <zstd.h>

#include <cmocka.h>

static const RecordKeys EVENTS = {.type = {1, {"type"}}, .time = {2, {"time", "time0"}}};
static const RecordKeys DIARY = {.type = {2, {"what", "act"}}, .time = {1, {"when"}}};

static Sink sink;
static char output[4 * SINK_CAPACITY];

static Span span(const char *text) {
    return (Span){text, strlen(text)};
}

static Sink *open_sink(void) {
    sink_init(&sink, memfd_create("sink", 0));
    return &sink;
}

static const char *written(void) {
    assert_int_equal(sink_finish(&sink), 0);
    ssize_t length = pread(sink.fd, output, sizeof output - 1, 0);
    assert_true(length >= 0);
    output[length] = '\0';
    close(sink.fd);
    return output;
}

static const char *path_of(int fd) {
    static char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return path;
}

static int file_holding(const void *bytes, size_t length) {
    int fd = memfd_create("log", 0);
    assert_int_equal(write(fd, bytes, length), length);
    return fd;
}

static void expect_line(Lines *lines, const char *text, int number, int offset) {
    Line line;
    assert_true(lines_next(lines, &line));
    assert_true(span_equals(line.text, text));
    assert_int_equal(line.number, number);
    assert_int_equal(line.offset, offset);
}

static void names_what_is_wrong_with_a_line(void **state) {
    (void)state;
    static const struct {
        const char *text;
        JsonlVerdict verdict;
    } cases[] = {
        {" {\"a\" : [ -0.5E+3 , null ] } ", JSONL_VALID},
        {"{\"a\":\"\\ud83d\"}", JSONL_VALID},
        {"{\"a\":\"\xf4\x8f\xbf\xbf\xed\x9f\xbf\xc2\x80\"}", JSONL_VALID},
        {"", JSONL_NOT_OBJECT},
        {"[1]", JSONL_NOT_OBJECT},
        {"{\"a\":\"b", JSONL_CUT_SHORT},
        {"{\"a\":tr", JSONL_CUT_SHORT},
        {"{\"a\":01}", JSONL_BAD_SYNTAX},
        {"{\"a\":1,}", JSONL_BAD_SYNTAX},
        {"{\"a\":\"\t\"}", JSONL_BAD_SYNTAX},
        {"{\"a\":\"\\u12g4\"}", JSONL_BAD_SYNTAX},
        {"{}{}", JSONL_BAD_SYNTAX},
        {"{\"a\":\"caf\xe9\"}", JSONL_BAD_UTF8},
        {"{\"a\":\"\xc0\xaf\"}", JSONL_BAD_UTF8},
        {"{\"a\":\"\xe0\x9f\xbf\"}", JSONL_BAD_UTF8},
        {"{\"a\":\"\xed\xa0\x80\"}", JSONL_BAD_UTF8},
        {"{\"a\":\"\xf4\x90\x80\x80\"}", JSONL_BAD_UTF8},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (jsonl_check(span(cases[i].text), NULL) != cases[i].verdict) {
            fail_msg("wrong verdict for %s", cases[i].text);
        }
    }
}

static void finds_a_bad_byte_at_every_place_in_a_vector(void **state) {
    (void)state;
    for (size_t place = 6; place < 60; place++) {
        char text[] = "{\"a\":\"........................................................\"}";
        text[place] = '\x1f';
        assert_int_equal(jsonl_check(span(text), NULL), JSONL_BAD_SYNTAX);
        text[place] = '\x80';
        assert_int_equal(jsonl_check(span(text), NULL), JSONL_BAD_UTF8);
        text[place] = '\x7f';
        assert_int_equal(jsonl_check(span(text), NULL), JSONL_VALID);
    }
}

static JsonlVerdict check_nested(size_t depth) {
    char text[2 * JSONL_MAX_DEPTH + 16] = "{\"a\":";
    char *inside = text + strlen(text);
    memset(inside, '[', depth - 1);
    memset(inside + depth - 1, ']', depth - 1);
    inside[2 * (depth - 1)] = '}';
    JsonlVerdict verdict = jsonl_check(span(text), open_sink());
    written();
    return verdict;
}

static void allows_nesting_up_to_the_limit(void **state) {
    (void)state;
    assert_int_equal(check_nested(JSONL_MAX_DEPTH), JSONL_VALID);
    assert_int_equal(check_nested(JSONL_MAX_DEPTH + 1), JSONL_TOO_DEEP);
}

static void indents_and_keeps_the_spelling_of_numbers(void **state) {
    (void)state;
    Span text = span("{\"z\": [ ],\"1\":[12345678901234567890,1.0,{}],\"\\u7f57\\/\":\"\\uD83D\"}");
    assert_int_equal(jsonl_check(text, open_sink()), JSONL_VALID);
    assert_string_equal(written(), "{\n"
                                   "  \"z\": [],\n"
                                   "  \"1\": [\n"
                                   "    12345678901234567890,\n"
                                   "    1.0,\n"
                                   "    {}\n"
                                   "  ],\n"
                                   "  \"罗/\": \"\\ud83d\"\n"
                                   "}");
}

static void picks_only_top_level_members(void **state) {
    (void)state;
    Span object = span("{\"data\":{\"type\":1},\"note\":\"\\\"type\\\":2\", \"type\" : [3] }");
    Span value;
    assert_true(jsonl_pick(object, "type", &value));
    assert_true(span_equals(value, "[3]"));
    assert_false(jsonl_pick(object, "typ", &value));
    assert_false(jsonl_pick(span("[\"type\"]"), "type", &value));
}

static void clips_strings_between_characters(void **state) {
    (void)state;
    char clipped[64] = "";
    jsonl_clip(span("{\"a\":\"罗勒草\",\"b\":[\"x\\u00e9\\\"yz\",123456789]}"), 4, clipped);
    assert_string_equal(clipped, "{\"a\":\"罗勒\",\"b\":[\"x\\u00e9\",123456789]}");
}

static void frames_lines_as_editors_save_them(void **state) {
    (void)state;
    const char text[] = "\xef\xbb\xbfone\r\n\ntwo";
    int fd = file_holding(text, strlen(text));
    Lines lines = {0};
    assert_true(source_open_plain(&lines.source, path_of(fd), 0));
    expect_line(&lines, "one", 1, 0);
    expect_line(&lines, "", 2, 8);
    expect_line(&lines, "two", 3, 9);
    assert_false(lines_next(&lines, &(Line){0}));
    assert_int_equal(lines.source.error, 0);
    lines_close(&lines);
    close(fd);
}

static void refuses_a_line_and_a_log_past_their_limits(void **state) {
    (void)state;
    int fd = file_holding("{}\n", 3);
    assert_int_equal(ftruncate(fd, LINES_MAX_LENGTH + 4), 0);
    Lines lines = {0};
    assert_true(source_open_plain(&lines.source, path_of(fd), 0));
    expect_line(&lines, "{}", 1, 0);
    assert_false(lines_next(&lines, &(Line){0}));
    assert_string_equal(lines.source.message, "line 2 is over the limit of 128 MiB");
    lines_close(&lines);

    assert_int_equal(ftruncate(fd, SOURCE_MAX_SIZE + 1), 0);
    assert_false(source_open_plain(&lines.source, path_of(fd), 0));
    assert_non_null(strstr(lines.source.message, "8 GiB"));
    lines_close(&lines);
    close(fd);
}

static void reads_every_zstd_frame_and_notices_a_torn_one(void **state) {
    (void)state;
    char packed[256];
    size_t first = ZSTD_compress(packed, sizeof packed, "one\ntw", 6, 1);
    size_t both = first + ZSTD_compress(packed + first, sizeof packed - first, "o\n", 2, 1);
    for (size_t length = first; length <= both; length++) {
        int fd = file_holding(packed, length);
        Lines lines = {0};
        assert_true(source_open_zstd(&lines.source, path_of(fd)));
        expect_line(&lines, "one", 1, 0);
        Line line;
        assert_true(lines_next(&lines, &line));
        assert_int_equal(line.terminated, length == both);
        assert_false(lines_next(&lines, &line));
        assert_int_equal(lines.source.error, 0);
        assert_int_equal(lines.source.torn, length != first && length != both);
        lines_close(&lines);
        close(fd);
    }
}

static void takes_back_a_bad_line_that_was_already_flushed(void **state) {
    (void)state;
    static char torn[2 * SINK_CAPACITY] = "{\"a\":\"";
    memset(torn + 6, 'x', sizeof torn - 8);
    torn[sizeof torn - 2] = '"';
    Transcript transcript = {.keys = &EVENTS, .markdown = open_sink()};
    Span type;
    assert_int_equal(transcript_add(&transcript, &(Line){.text = span(torn)}, &type),
                     JSONL_CUT_SHORT);
    Line packed = {.text = span("{\"time0\":1007,\"type\":\"a\\nb\"}")};
    assert_int_equal(transcript_add(&transcript, &packed, &type), JSONL_VALID);
    assert_string_equal(written(), "\n### 1. a\\nb — 1970-01-01T00:00:01.007Z\n\n~~~~json\n"
                                   "{\n  \"time0\": 1007,\n  \"type\": \"a\\nb\"\n}\n~~~~\n");
}

static void heads_a_block_by_the_keys_that_it_is_told(void **state) {
    (void)state;
    Line both = {.text = span("{\"type\":\"a\",\"time\":1,\"act\":\"sow\",\"when\":2000}")};
    Line foreign = {.text = span("{\"type\":\"a\",\"time\":1}")};
    assert_true(span_equals(record_type(&EVENTS, both.text), "a"));
    assert_true(span_equals(record_type(&DIARY, both.text), "sow"));
    assert_null(record_type(&DIARY, foreign.text).bytes);

    Transcript transcript = {.keys = &DIARY, .markdown = open_sink()};
    Span type;
    assert_int_equal(transcript_add(&transcript, &both, &type), JSONL_VALID);
    assert_true(span_equals(type, "sow"));
    assert_int_equal(transcript_add(&transcript, &foreign, &type), JSONL_VALID);
    assert_null(type.bytes);
    const char *page = written();
    assert_non_null(strstr(page, "\n### 1. sow — 1970-01-01T00:00:02.000Z\n"));
    assert_non_null(strstr(page, "\n### 2. unknown — unknown time\n"));
}

static void writes_every_date_as_the_c_library_does(void **state) {
    (void)state;
    const time_t year_10000 = 253402300800;
    // A second short of a day, so that the time of day moves too.
    for (time_t second = year_10000 - 1; second >= 0; second -= 86399) {
        char expected[CALENDAR_TEXT_SIZE + 1];
        char text[CALENDAR_TEXT_SIZE];
        strftime(expected, sizeof expected, "%FT%T", gmtime(&second));
        calendar_write(second, text);
        assert_memory_equal(text, expected, sizeof text);
    }
}

static void reports_a_full_disk(void **state) {
    (void)state;
    sink_init(&sink, open("/dev/full", O_WRONLY));
    Transcript transcript = {.keys = &EVENTS, .copy = &sink};
    Span type;
    transcript_add(&transcript, &(Line){.text = span("{}")}, &type);
    assert_int_equal(transcript_finish(&transcript), UV_ENOSPC);
    close(sink.fd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_what_is_wrong_with_a_line),
        cmocka_unit_test(finds_a_bad_byte_at_every_place_in_a_vector),
        cmocka_unit_test(allows_nesting_up_to_the_limit),
        cmocka_unit_test(indents_and_keeps_the_spelling_of_numbers),
        cmocka_unit_test(picks_only_top_level_members),
        cmocka_unit_test(clips_strings_between_characters),
        cmocka_unit_test(frames_lines_as_editors_save_them),
        cmocka_unit_test(refuses_a_line_and_a_log_past_their_limits),
        cmocka_unit_test(reads_every_zstd_frame_and_notices_a_torn_one),
        cmocka_unit_test(takes_back_a_bad_line_that_was_already_flushed),
        cmocka_unit_test(heads_a_block_by_the_keys_that_it_is_told),
        cmocka_unit_test(writes_every_date_as_the_c_library_does),
        cmocka_unit_test(reports_a_full_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
