#include "jsonl/transcript.h"

#include <stdlib.h>

// The first millisecond of the year 10000, which has no four-digit ISO form.
#define TIME_LIMIT 253402300800000

static void print_number(Sink *out, int64_t number, size_t least_digits) {
    char digits[20];
    size_t count = 0;
    for (; number > 0 || count < least_digits; number /= 10) {
        digits[sizeof digits - ++count] = (char)('0' + number % 10);
    }
    sink_write(out, digits + sizeof digits - count, count);
}

// Epoch milliseconds, or -1 for a value that is no usable time.
static int64_t read_time(Span value) {
    char text[32] = "";
    if (value.length == 0 || value.length >= sizeof text) {
        return -1;
    }
    memcpy(text, value.bytes, value.length);
    char *end = NULL;
    double time = (double)strtoll(text, &end, 10);
    if (*end != '\0') {
        time = strtod(text, &end);
    }
    return *end == '\0' && time >= 0 && time < TIME_LIMIT ? (int64_t)time : -1;
}

static void print_time(Transcript *transcript, int64_t time) {
    if (time < 0) {
        sink_text(transcript->markdown, "unknown time");
        return;
    }
    int64_t second = time / 1000;
    if (second != transcript->second || transcript->date[0] == '\0') {
        calendar_write(second, transcript->date);
        transcript->second = second;
    }
    sink_write(transcript->markdown, transcript->date, CALENDAR_TEXT_SIZE);
    sink_text(transcript->markdown, ".");
    print_number(transcript->markdown, time % 1000, 3);
    sink_text(transcript->markdown, "Z");
}

static JsonlVerdict print_block(Transcript *transcript, Span event, Span type, Span time) {
    Sink *out = transcript->markdown;
    int64_t start = sink_position(out);
    sink_text(out, "\n### ");
    print_number(out, transcript->events + 1, 1);
    sink_text(out, ". ");
    // Strings keep their JSON escapes, so they cannot break out of the heading.
    if (type.bytes) {
        sink_write(out, type.bytes, type.length);
    } else {
        sink_text(out, "unknown");
    }
    sink_text(out, " — ");
    if (transcript->keys->time_is_text && jsonl_unquote(&time)) {
        sink_write(out, time.bytes, time.length);
    } else {
        print_time(transcript, read_time(time));
    }
    if (transcript->mark.bytes) {
        sink_text(out, " — ");
        sink_write(out, transcript->mark.bytes, transcript->mark.length);
    }
    sink_text(out, "\n\n~~~~json\n");
    JsonlVerdict verdict = jsonl_check(event, out);
    sink_text(out, "\n~~~~\n");
    if (verdict != JSONL_VALID) {
        sink_rewind(out, start);
    }
    return verdict;
}

JsonlVerdict transcript_add(Transcript *transcript, const Line *line, Span *type) {
    *type = (Span){0};
    bool blank = line_is_blank(line);
    if (!blank) {
        Span time = {0};
        record_type_and_time(transcript->keys, line->text, type, &time);
        JsonlVerdict verdict = transcript->markdown && transcript->events >= 0
                                   ? print_block(transcript, line->text, *type, time)
                                   : jsonl_check(line->text, NULL);
        if (verdict != JSONL_VALID) {
            return verdict;
        }
        transcript->events++;
    }
    if (transcript->copy) {
        sink_write(transcript->copy, line->text.bytes, line->text.length);
        sink_text(transcript->copy, "\n");
        transcript->copy_end = blank ? transcript->copy_end : sink_position(transcript->copy);
    }
    return JSONL_VALID;
}

int transcript_error(const Transcript *transcript) {
    int error = transcript->copy ? transcript->copy->error : 0;
    return error || !transcript->markdown ? error : transcript->markdown->error;
}

int transcript_finish(Transcript *transcript) {
    if (transcript->copy) {
        sink_rewind(transcript->copy, transcript->copy_end);
        sink_finish(transcript->copy);
    }
    if (transcript->markdown) {
        sink_finish(transcript->markdown);
    }
    return transcript_error(transcript);
}
