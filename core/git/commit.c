#include "git/commit.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "utf8.h"

enum {
    LARGEST_COMMIT = 1 << 20
};

static const char REPLACEMENT[] = "\xef\xbf\xbd";

// The value of a header, or "". The headers end at `end`.
static const char *find_header(const char *text, const char *end, const char *start) {
    const char *found = strstr(text, start);
    return found && found < end ? found + strlen(start) : "";
}

// Writes the character that starts `text` as UTF-8, and returns how many bytes it took.
static size_t decode(const unsigned char *text, size_t size, bool is_latin, char character[5]) {
    memset(character, 0, 5);
    if (is_latin && *text >= 0xA0) {
        character[0] = (char)(0xC0 | *text >> 6);
        character[1] = (char)(0x80 | (*text & 0x3F));
        return 1;
    }
    size_t length = utf8_sequence_length(text, size);
    if (length == 0) {
        memcpy(character, REPLACEMENT, sizeof REPLACEMENT);
        return 1;
    }
    bool is_control = *text < ' ' || *text == 0x7F || (*text == 0xC2 && text[1] < 0xA0);
    if (is_control) {
        character[0] = ' ';
    } else {
        memcpy(character, text, length);
    }
    return length;
}

// Each run of spaces and control characters becomes one space, and none is left at an end.
static void copy_as_line(const char *text, size_t size, bool is_latin,
                         char line[COMMIT_TEXT_SIZE]) {
    size_t used = 0;
    for (size_t at = 0; at < size;) {
        char character[5];
        at += decode((const unsigned char *)text + at, size - at, is_latin, character);
        size_t length = strlen(character);
        if (used + length >= COMMIT_TEXT_SIZE) {
            break;
        }
        if (character[0] != ' ' || (used > 0 && line[used - 1] != ' ')) {
            memcpy(line + used, character, length + 1);
            used += length;
        }
    }
    line[used - (used > 0 && line[used - 1] == ' ')] = '\0';
}

static size_t paragraph_length(const char *text) {
    const char *line = text;
    while (line[strspn(line, " \t\r")] != '\n' && *line) {
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return (size_t)(line - text);
}

static void parse(const char *text, struct commit *commit) {
    const char *gap = strstr(text, "\n\n");
    const char *end = gap ? gap : text + strlen(text);
    const char *encoding = find_header(text, end, "\nencoding ");
    bool is_latin =
        strncasecmp(encoding, "ISO-8859-1\n", 11) == 0 || strncasecmp(encoding, "latin1\n", 7) == 0;
    const char *author = find_header(text, end, "\nauthor ");
    copy_as_line(author, strcspn(author, "<\n"), is_latin, commit->author);
    const char *message = end + strspn(end, " \t\r\n");
    copy_as_line(message, paragraph_length(message), is_latin, commit->subject);
}

bool commit_read(struct objects *objects, const struct layout *layout, const char *id,
                 struct commit *commit) {
    struct blob object;
    if (layout->id_size != SHA1_SIZE ||
        objects_read(objects, layout, id, LARGEST_COMMIT, &object) != LOOKUP_FOUND) {
        return false;
    }
    bool is_commit = strcmp(object.type, "commit") == 0;
    if (is_commit) {
        parse(object.content, commit);
    }
    free(object.content);
    return is_commit;
}
