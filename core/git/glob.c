#include "git/glob.h"

#include <ctype.h>
#include <string.h>

enum {
    CLASS_REACH = 64 // Looking further for a class's end would make a long set cost quadratic time.
};

// As in git, only ASCII has a case or a class, whatever the locale.
static int folded(int byte, bool fold_case) {
    return fold_case && byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

// Returns 1 or 0, or -1 if there is no such class.
static int in_class(const char *name, size_t length, int byte, bool fold_case) {
    static const struct {
        const char *name;
        int (*has)(int);
    } classes[] = {{"alnum", isalnum}, {"alpha", isalpha}, {"blank", isblank},
                   {"cntrl", iscntrl}, {"digit", isdigit}, {"graph", isgraph},
                   {"lower", islower}, {"print", isprint}, {"punct", ispunct},
                   {"space", isspace}, {"upper", isupper}, {"xdigit", isxdigit}};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (strlen(classes[i].name) == length && memcmp(classes[i].name, name, length) == 0) {
            return byte < 0x80 &&
                   (classes[i].has(byte) || (fold_case && classes[i].has(toupper(byte))));
        }
    }
    return -1;
}

static bool in_range(int first, int last, int byte, bool fold_case) {
    int upper = fold_case && byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte;
    return (byte >= first && byte <= last) || (upper >= first && upper <= last);
}

// Takes one byte, which a backslash may precede. Returns 0 at the pattern's end.
static int take_literal(const char **at) {
    *at += **at == '\\';
    return **at ? (unsigned char)*(*at)++ : 0;
}

// The `]` of the `[:name:]` that starts at `at`, if one does.
static const char *class_end(const char *at) {
    if (at[0] != '[' || at[1] != ':') {
        return NULL;
    }
    const char *end = memchr(at + 2, ']', strnlen(at + 2, CLASS_REACH));
    return end && end > at + 2 && end[-1] == ':' ? end : NULL;
}

// `at` is just past the `[`. A malformed set matches nothing.
static const char *match_set(const char *at, int byte, bool fold_case) {
    bool negated = *at == '!' || *at == '^';
    bool found = false;
    int range_start = 0;
    at += negated;
    do {
        const char *end = class_end(at);
        if (end) {
            int member = in_class(at + 2, (size_t)(end - at - 3), byte, fold_case);
            if (member < 0) {
                return NULL;
            }
            found = found || member;
            range_start = 0;
            at = end + 1;
        } else if (range_start && at[0] == '-' && at[1] && at[1] != ']') {
            at++;
            int range_end = take_literal(&at);
            found = found || in_range(range_start, range_end, byte, fold_case);
            range_start = 0;
        } else {
            range_start = take_literal(&at);
            found = found || range_start == byte;
        }
    } while (*at && *at != ']');
    return *at && found != negated ? at + 1 : NULL;
}

// Returns the rest of the pattern if its first item matches the byte. Git does not fold a letter
// that is escaped or in a set.
static const char *match_byte(const char *pattern, char text, bool fold_case) {
    int byte = folded((unsigned char)text, fold_case);
    switch (*pattern) {
    case '?':
        return byte == '/' ? NULL : pattern + 1;
    case '[':
        return byte == '/' ? NULL : match_set(pattern + 1, byte, fold_case);
    case '\\':
        return (unsigned char)pattern[1] == byte ? pattern + 2 : NULL;
    default:
        return folded((unsigned char)*pattern, fold_case) == byte ? pattern + 1 : NULL;
    }
}

// Where to go on from if a wildcard has to take more. Only the latest of each kind ever needs to.
struct retry {
    const char *pattern, *text;
};

static const char *after_slash(const char *text) {
    const char *slash = strchr(text, '/');
    return slash ? slash + 1 : NULL;
}

bool glob_matches(const char *pattern, const char *text, bool fold_case) {
    const char *start = pattern;
    struct retry star = {0};
    struct retry folders = {0};
    while (text && (*pattern || *text)) {
        if (*pattern == '*') {
            bool spans = pattern[1] == '*' && (pattern == start || pattern[-1] == '/');
            pattern += strspn(pattern, "*");
            if (spans && !*pattern) {
                return true;
            }
            if (spans && (*pattern == '/' || strncmp(pattern, "\\/", 2) == 0)) {
                // `**/` may stand for nothing at all, but an escaped slash must be there.
                text = *pattern == '/' ? text : after_slash(text);
                pattern = after_slash(pattern);
                folders = (struct retry){pattern, text};
                star = (struct retry){0};
            } else {
                star = (struct retry){pattern, text};
            }
            continue;
        }
        const char *rest = *text ? match_byte(pattern, *text, fold_case) : NULL;
        if (rest) {
            pattern = rest;
            text++;
        } else if (star.text && *star.text && *star.text != '/') {
            pattern = star.pattern;
            text = ++star.text;
        } else if (folders.text) {
            pattern = folders.pattern;
            text = folders.text = after_slash(folders.text);
            star = (struct retry){0};
        } else {
            return false;
        }
    }
    return text != NULL;
}
