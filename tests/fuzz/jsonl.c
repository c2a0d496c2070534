// Feeds arbitrary bytes to the codecs, as a line and as a plain, zstd or zip file.
#include "jsonl/transcript.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// A few packed bytes can stand for millions of lines, which would only slow the search.
enum {
    MAX_LINES = 2000,
    CLIP_LIMIT = 5
};

// Those of the corpus's logs, and a set that takes other members of them for the type and the time.
static const RecordKeys KEYS[] = {
    {.type = {1, {"type"}}, .time = {2, {"time", "time0"}}},
    {.type = {2, {"id", "data"}}, .time = {2, {"seq", "type"}}},
};

static Sink copy;
static Sink markdown;

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static Sink *open_sink(Sink *sink) {
    sink_init(sink, memfd_create("sink", 0));
    require(sink->error == 0);
    return sink;
}

static Span take_output(Sink *sink) {
    require(sink_finish(sink) == 0);
    size_t length = (size_t)sink->offset;
    char *bytes = malloc(length + 1);
    require(bytes && pread(sink->fd, bytes, length, 0) == (ssize_t)length);
    close(sink->fd);
    return (Span){bytes, length};
}

static void release(Span span) {
    free((void *)span.bytes);
}

static void check_line(Span text) {
    JsonlVerdict verdict = jsonl_check(text, NULL);
    require(jsonl_check(text, open_sink(&markdown)) == verdict);
    Span pretty = take_output(&markdown);

    size_t length = jsonl_clip(text, CLIP_LIMIT, NULL);
    char *clipped = malloc(length + 1);
    require(clipped && jsonl_clip(text, CLIP_LIMIT, clipped) == length);

    if (verdict == JSONL_VALID) {
        require(jsonl_check((Span){clipped, length}, NULL) == JSONL_VALID);
        // Re-indented text is valid, and re-indenting it changes nothing.
        require(jsonl_check(pretty, open_sink(&markdown)) == JSONL_VALID);
        Span again = take_output(&markdown);
        require(again.length == pretty.length && !memcmp(again.bytes, pretty.bytes, again.length));
        release(again);
    }
    free(clipped);
    release(pretty);
}

static bool open_by_first_byte(Source *source, const char *path, Span file) {
    switch (file.length > 0 ? file.bytes[0] : '\0') {
    case 'P':
        return source_open_zip(source, path) && source_zip_select(source, "session.jsonl");
    case '(':
        return source_open_zstd(source, path);
    default:
        return source_open_plain(source, path, 0);
    }
}

static void check_file(Span file, const RecordKeys *keys) {
    int fd = memfd_create("log", 0);
    require(write(fd, file.bytes, file.length) == (ssize_t)file.length);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

    Lines lines = {0};
    if (open_by_first_byte(&lines.source, path, file)) {
        Transcript transcript = {
            .keys = keys, .copy = open_sink(&copy), .markdown = open_sink(&markdown)};
        Line line;
        Span type;
        while (lines.newlines < MAX_LINES && lines_next(&lines, &line)) {
            transcript_add(&transcript, &line, &type);
            // A type that a reader would find is never missing from the heading.
            require(type.bytes || !record_type(keys, line.text).bytes);
        }
        require(transcript_finish(&transcript) == 0);
        require((transcript.events == 0) == (copy.offset == 0));
        require((transcript.events == 0) == (markdown.offset == 0));
        close(copy.fd);
        close(markdown.fd);
    }
    lines_close(&lines);
    close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Span input = {(const char *)data, size};
    check_line(input);
    check_file(input, &KEYS[size % 2]);
    return 0;
}
