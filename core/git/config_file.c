#include "git/config_file.h"

#include <strings.h>

#include "alloc.h"
#include "stat/regular.h"

enum {
    LARGEST_FILE = 16 << 20
};

struct parser {
    const char *at;
    char *key, *value; // Each has room for the whole file.
    size_t section_length;
};

// The end of the text reads as one newline after another.
static char take(struct parser *parser) {
    parser->at += parser->at[0] == '\r' && parser->at[1] == '\n';
    if (!*parser->at) {
        return '\n';
    }
    return *parser->at++;
}

static void skip_blanks(struct parser *parser) {
    parser->at += strspn(parser->at, " \t");
}

static void skip_line(struct parser *parser) {
    parser->at += strcspn(parser->at, "\n");
}

// Appends a name to the key's first `length` bytes, in lower case. Returns the new length.
static size_t read_name(struct parser *parser, size_t length, bool with_dots) {
    for (;; parser->at++) {
        char byte = *parser->at;
        if (byte >= 'A' && byte <= 'Z') {
            byte = (char)(byte - 'A' + 'a');
        }
        bool fits = (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '-';
        if (!fits && !(with_dots && byte == '.')) {
            return length;
        }
        parser->key[length++] = byte;
    }
}

static bool read_section(struct parser *parser) {
    size_t length = read_name(parser, 0, true);
    parser->key[length++] = '.';
    if (*parser->at != ']') {
        skip_blanks(parser);
        if (take(parser) != '"') {
            return false;
        }
        for (char byte = take(parser); byte != '"'; byte = take(parser)) {
            if (byte == '\\') {
                byte = take(parser);
            }
            if (byte == '\n') {
                return false;
            }
            parser->key[length++] = byte;
        }
        parser->key[length++] = '.';
    }
    parser->section_length = length;
    return take(parser) == ']';
}

static bool read_value(struct parser *parser) {
    static const char escapes[] = "ntb\\\"";
    static const char escaped[] = "\n\t\b\\\"";
    size_t length = 0;
    size_t trimmed_length = 0;
    bool quoted = false;
    for (char byte = take(parser); byte != '\n'; byte = take(parser)) {
        if (!quoted && strchr(" \t\r", byte)) {
            parser->value[length] = byte;
            length += length > 0;
            continue;
        }
        if (!quoted && strchr("#;", byte)) {
            skip_line(parser);
            continue;
        }
        if (byte == '"') {
            quoted = !quoted;
        } else if (byte != '\\') {
            parser->value[length++] = byte;
        } else if ((byte = take(parser)) != '\n') {
            const char *escape = strchr(escapes, byte);
            if (!escape) {
                return false;
            }
            parser->value[length++] = escaped[escape - escapes];
        }
        trimmed_length = length;
    }
    parser->value[trimmed_length] = '\0';
    return !quoted;
}

static bool read_entry(struct parser *parser, config_visitor *visit, void *context) {
    size_t length = read_name(parser, parser->section_length, false);
    parser->key[length] = '\0';
    skip_blanks(parser);
    char next = take(parser);
    bool sound =
        length > parser->section_length && (next == '\n' || (next == '=' && read_value(parser)));
    if (sound) {
        visit(context, parser->key, next == '=' ? parser->value : NULL);
    }
    return sound;
}

void config_file_read(const char *path, config_visitor *visit, void *context) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    uv_stat_t info;
    char *text = NULL;
    size_t length = 0;
    if (regular_read(path, LARGEST_FILE, &info, &text, &length) < 0) {
        return;
    }
    struct parser parser = {
        .at = text + (strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0),
        .key = alloc_zeroed(length + 1),
        .value = alloc_zeroed(length + 1),
    };
    for (bool sound = true; sound && *parser.at;) {
        if (strchr(" \t\r\n", *parser.at)) {
            parser.at++;
        } else if (strchr("#;", *parser.at)) {
            skip_line(&parser);
        } else if (*parser.at == '[') {
            parser.at++;
            sound = read_section(&parser);
        } else {
            sound = read_entry(&parser, visit, context);
        }
    }
    free(parser.key);
    free(parser.value);
    free(text);
}

bool config_is_true(const char *value) {
    return !value || strcasecmp(value, "true") == 0 || strcasecmp(value, "yes") == 0 ||
           strcasecmp(value, "on") == 0 || strtol(value, NULL, 0) != 0;
}
