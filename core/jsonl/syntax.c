// Each parse_ function takes the position of its construct and returns the position after it, or
// NULL with the verdict set. Printing rides along: the input is copied in runs, broken only where
// white space or an escape has to change.
#include "jsonl/syntax.h"

#include "jsonl/scan.h"
#include "utf8.h"

#include <stdio.h>

enum {
    SHORT_RUN = 32,
    INDENT = 2,
    ESCAPE_LENGTH = 6
};

typedef struct {
    const char *end;
    const char *unprinted;
    Sink *out;
    JsonlVerdict verdict;
} Parser;

static const char *refuse(Parser *parser, const char *at) {
    parser->verdict = at >= parser->end ? JSONL_CUT_SHORT : JSONL_BAD_SYNTAX;
    return NULL;
}

static inline char peek(const Parser *parser, const char *at) {
    return at < parser->end ? *at : '\0';
}

static inline void print_up_to(Parser *parser, const char *at) {
    size_t length = (size_t)(at - parser->unprinted);
    // Most runs are a few bytes, and a copy of fixed size needs no call.
    if (length <= SHORT_RUN && parser->end - parser->unprinted >= SHORT_RUN) {
        memcpy(sink_reserve(parser->out, SHORT_RUN), parser->unprinted, SHORT_RUN);
        parser->out->used += length;
    } else {
        sink_write(parser->out, parser->unprinted, length);
    }
    parser->unprinted = at;
}

static inline void print_line_break(Parser *parser, const char *at, size_t depth) {
    if (!parser->out) {
        return;
    }
    print_up_to(parser, at);
    char *line = sink_reserve(parser->out, 1 + INDENT * JSONL_MAX_DEPTH);
    line[0] = '\n';
    memset(line + 1, ' ', SHORT_RUN);
    if (INDENT * depth > SHORT_RUN) {
        memset(line + 1, ' ', INDENT * depth);
    }
    parser->out->used += 1 + INDENT * depth;
}

// Prints a character in the form that JavaScript gives it inside a string.
static void print_character(Sink *out, unsigned code) {
    static const char named[] = "\"\\\b\f\n\r\t";
    static const char names[] = "\"\\bfnrt";
    const char *name = code > 0 && code < 0x80 ? strchr(named, (int)code) : NULL;
    char *text = sink_reserve(out, ESCAPE_LENGTH + 1);
    if (name) {
        out->used += (size_t)snprintf(text, ESCAPE_LENGTH + 1, "\\%c", names[name - named]);
    } else if (code < ' ' || (code >= 0xd800 && code <= 0xdfff)) {
        out->used += (size_t)snprintf(text, ESCAPE_LENGTH + 1, "\\u%04x", code);
    } else {
        static const unsigned leads[] = {0x00, 0xc0, 0xe0, 0xf0};
        size_t trailing = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        for (size_t i = trailing; i > 0; i--, code >>= 6) {
            text[i] = (char)(0x80 | (code & 0x3f));
        }
        text[0] = (char)(leads[trailing] | code);
        out->used += trailing + 1;
    }
}

static inline bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *drop_space(Parser *parser, const char *at) {
    if (parser->out) {
        print_up_to(parser, at);
    }
    while (is_space(peek(parser, at))) {
        at++;
    }
    parser->unprinted = at;
    return at;
}

static inline const char *skip_space(Parser *parser, const char *at) {
    return (unsigned char)peek(parser, at) > ' ' ? at : drop_space(parser, at);
}

// The code unit of a \uXXXX escape, or -1.
static int read_code_unit(const Parser *parser, const char *at) {
    if (parser->end - at < ESCAPE_LENGTH || at[0] != '\\' || at[1] != 'u') {
        return -1;
    }
    int unit = 0;
    for (int i = 2; i < ESCAPE_LENGTH; i++) {
        int letter = at[i] | 0x20;
        if (!is_digit(at[i]) && (letter < 'a' || letter > 'f')) {
            return -1;
        }
        unit = unit * 16 + (is_digit(at[i]) ? at[i] - '0' : letter - 'a' + 10);
    }
    return unit;
}

// Handles \/ and \uXXXX, which JavaScript mostly prints as the character itself.
static const char *parse_rare_escape(Parser *parser, const char *at) {
    bool slash = peek(parser, at + 1) == '/';
    int code = slash ? '/' : read_code_unit(parser, at);
    if (code < 0) {
        return refuse(parser, at + 1);
    }
    const char *after = at + (slash ? 2 : ESCAPE_LENGTH);
    int low = code >= 0xd800 && code <= 0xdbff ? read_code_unit(parser, after) : -1;
    if (low >= 0xdc00 && low <= 0xdfff) {
        code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
        after += ESCAPE_LENGTH;
    }
    if (parser->out) {
        print_up_to(parser, at);
        print_character(parser->out, (unsigned)code);
        parser->unprinted = after;
    }
    return after;
}

static inline const char *parse_escape(Parser *parser, const char *at) {
    static const bool common[256] = {['"'] = true, ['\\'] = true, ['b'] = true, ['f'] = true,
                                     ['n'] = true, ['r'] = true,  ['t'] = true};
    return common[(unsigned char)peek(parser, at + 1)] ? at + 2 : parse_rare_escape(parser, at);
}

static inline const char *parse_non_ascii(Parser *parser, const char *at) {
    do {
        size_t length = utf8_sequence_length((const unsigned char *)at, (size_t)(parser->end - at));
        if (length == 0) {
            parser->verdict = JSONL_BAD_UTF8;
            return NULL;
        }
        at += length;
    } while (peek(parser, at) & 0x80);
    return at;
}

static inline const char *parse_string(Parser *parser, const char *at) {
    if (peek(parser, at) != '"') {
        return refuse(parser, at);
    }
    for (at++; at;) {
        at = scan_plain(at, parser->end);
        char stop = peek(parser, at);
        if (stop == '"') {
            return at + 1;
        }
        if (stop == '\\') {
            at = parse_escape(parser, at);
        } else {
            at = stop & 0x80 ? parse_non_ascii(parser, at) : refuse(parser, at);
        }
    }
    return NULL;
}

static inline const char *parse_digits(Parser *parser, const char *at) {
    const char *start = at;
    while (is_digit(peek(parser, at))) {
        at++;
    }
    return at > start ? at : refuse(parser, at);
}

static const char *parse_number(Parser *parser, const char *at) {
    at += peek(parser, at) == '-';
    at = peek(parser, at) == '0' ? at + 1 : parse_digits(parser, at);
    if (at && peek(parser, at) == '.') {
        at = parse_digits(parser, at + 1);
    }
    if (at && (peek(parser, at) | 0x20) == 'e') {
        char sign = peek(parser, ++at);
        at = parse_digits(parser, at + (sign == '+' || sign == '-'));
    }
    return at;
}

static const char *parse_word(Parser *parser, const char *at, const char *word) {
    for (; *word; word++, at++) {
        if (peek(parser, at) != *word) {
            return refuse(parser, at);
        }
    }
    return at;
}

static inline const char *parse_colon(Parser *parser, const char *at) {
    at = skip_space(parser, at);
    if (peek(parser, at) != ':') {
        return refuse(parser, at);
    }
    if (parser->out) {
        print_up_to(parser, at + 1);
        sink_text(parser->out, " ");
    }
    return skip_space(parser, at + 1);
}

static const char *parse_container(Parser *parser, const char *at, size_t depth);

static inline const char *parse_value(Parser *parser, const char *at, size_t depth) {
    switch (peek(parser, at)) {
    case '"':
        return parse_string(parser, at);
    case '{':
    case '[':
        return parse_container(parser, at, depth + 1);
    case 't':
        return parse_word(parser, at, "true");
    case 'f':
        return parse_word(parser, at, "false");
    case 'n':
        return parse_word(parser, at, "null");
    default:
        return parse_number(parser, at);
    }
}

static const char *parse_container(Parser *parser, const char *at, size_t depth) {
    if (depth > JSONL_MAX_DEPTH) {
        parser->verdict = JSONL_TOO_DEEP;
        return NULL;
    }
    bool is_object = *at == '{';
    char closer = is_object ? '}' : ']';
    at = skip_space(parser, at + 1);
    if (peek(parser, at) == closer) {
        return at + 1;
    }
    for (;;) {
        print_line_break(parser, at, depth);
        if (is_object) {
            at = parse_string(parser, at);
            at = at ? parse_colon(parser, at) : NULL;
        }
        at = at ? parse_value(parser, at, depth) : NULL;
        if (!at) {
            return NULL;
        }
        at = skip_space(parser, at);
        if (peek(parser, at) != ',') {
            break;
        }
        at = skip_space(parser, at + 1);
    }
    print_line_break(parser, at, depth - 1);
    return peek(parser, at) == closer ? at + 1 : refuse(parser, at);
}

JsonlVerdict jsonl_check(Span text, Sink *pretty) {
    Parser parser = {.end = text.bytes + text.length, .unprinted = text.bytes, .out = pretty};
    const char *at = skip_space(&parser, text.bytes);
    if (peek(&parser, at) != '{') {
        return JSONL_NOT_OBJECT;
    }
    at = parse_container(&parser, at, 1);
    if (!at) {
        return parser.verdict;
    }
    return drop_space(&parser, at) == parser.end ? JSONL_VALID : JSONL_BAD_SYNTAX;
}

bool jsonl_next_member(Span *rest, Span *key, Span *value) {
    Parser parser = {.end = rest->bytes + rest->length};
    const char *at = skip_space(&parser, rest->bytes);
    if (peek(&parser, at) != '{' && peek(&parser, at) != ',') {
        return false;
    }
    const char *key_start = skip_space(&parser, at + 1);
    const char *key_end = parse_string(&parser, key_start);
    const char *value_start = key_end ? parse_colon(&parser, key_end) : NULL;
    const char *value_end = value_start ? parse_value(&parser, value_start, 1) : NULL;
    if (!value_end) {
        return false;
    }
    *key = (Span){key_start + 1, (size_t)(key_end - key_start) - 2};
    *value = (Span){value_start, (size_t)(value_end - value_start)};
    *rest = (Span){value_end, (size_t)(parser.end - value_end)};
    return true;
}

bool jsonl_next_element(Span *rest, Span *value) {
    Parser parser = {.end = rest->bytes + rest->length};
    const char *at = skip_space(&parser, rest->bytes);
    if (peek(&parser, at) != '[' && peek(&parser, at) != ',') {
        return false;
    }
    const char *value_start = skip_space(&parser, at + 1);
    const char *value_end = parse_value(&parser, value_start, 1);
    if (!value_end) {
        return false;
    }
    *value = (Span){value_start, (size_t)(value_end - value_start)};
    *rest = (Span){value_end, (size_t)(parser.end - value_end)};
    return true;
}

size_t jsonl_measure(Span text) {
    Parser parser = {.end = text.bytes + text.length};
    const char *end = parse_value(&parser, text.bytes, 1);
    return end ? (size_t)(end - text.bytes) : 0;
}

const char *jsonl_explain(JsonlVerdict verdict) {
    static const char *const explanations[] = {
        [JSONL_VALID] = "is valid",
        [JSONL_NOT_OBJECT] = "is not a JSON object",
        [JSONL_CUT_SHORT] = "ends before its JSON does",
        [JSONL_BAD_SYNTAX] = "is not valid JSON",
        [JSONL_BAD_UTF8] = "is not valid UTF-8",
        [JSONL_TOO_DEEP] = "has nesting deeper than the limit of 200 levels",
    };
    return explanations[verdict];
}
