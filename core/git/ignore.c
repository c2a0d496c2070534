#include "git/ignore.h"

#include <fnmatch.h>
#include <limits.h>

#include "alloc.h"
#include "stat/version.h"

// Git gives up on an ignore file at this size too.
enum {
    LARGEST_FILE = 100 << 20
};

struct rule {
    const char *first, *last; // Its segments lie one after another, each ending in a NUL.
    uint32_t letters;         // A name must have all of these to match the last segment.
    bool negated, only_directories, anchored;
};

struct ignore_rules {
    char *text;
    struct rule *rules;
    size_t count, capacity, base_length;
};

// A rough set of the bytes in a text, blind to case. It spares nearly all calls to fnmatch.
static uint32_t letters_of(const char *text, size_t length) {
    uint32_t letters = 0;
    for (size_t i = 0; i < length; i++) {
        letters |= text[i] == '*' || text[i] == '?' ? 0 : 1U << (text[i] & 31);
    }
    return letters;
}

static void trim_end(char *line) {
    char *end = line;
    for (char *at = line; *at && !(at[0] == '\r' && !at[1]); at++) {
        if (*at == '\\' && at[1]) {
            end = ++at + 1;
        } else if (*at != ' ') {
            end = at + 1;
        }
    }
    *end = '\0';
}

static void add_rule(struct ignore_rules *rules, char *line) {
    trim_end(line);
    struct rule rule = {.negated = line[0] == '!'};
    char *pattern = line + rule.negated;
    size_t length = strlen(pattern);
    if (line[0] == '#' || length == 0) {
        return;
    }
    if (pattern[length - 1] == '/') {
        rule.only_directories = true;
        pattern[length - 1] = '\0';
    }
    rule.anchored = strchr(pattern, '/') != NULL;
    pattern += pattern[0] == '/';
    rule.first = rule.last = pattern;
    for (char *slash = strchr(pattern, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        rule.last = slash + 1;
    }
    rule.letters = letters_of(rule.last, strcspn(rule.last, "[\\"));
    rules->rules = alloc_grow(rules->rules, &rules->capacity, rules->count + 1, sizeof rule);
    rules->rules[rules->count++] = rule;
}

struct ignore_rules *ignore_load(const char *file, size_t base_length) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    uv_stat_t info;
    char *text = NULL;
    size_t length = 0;
    if (version_read(file, LARGEST_FILE, &info, &text, &length) < 0) {
        return NULL;
    }
    struct ignore_rules *rules = alloc_zeroed(sizeof *rules);
    rules->text = text;
    rules->base_length = base_length;
    char *rest = text + (strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0);
    while (rest) {
        add_rule(rules, strsep(&rest, "\n"));
    }
    return rules;
}

static bool spans_directories(const char *segment) {
    return segment[0] == '*' && segment[1] == '*' && segment[strspn(segment, "*")] == '\0';
}

static bool matches_first_name(const char *segment, const char *path, int flags) {
    char name[PATH_MAX];
    size_t length = strcspn(path, "/");
    if (length >= sizeof name) {
        return false;
    }
    memcpy(name, path, length);
    name[length] = '\0';
    return fnmatch(segment, name, flags) == 0;
}

// The path without its first name, or NULL when that was its last.
static const char *skip_name(const char *path) {
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : NULL;
}

// On a mismatch only the latest `**` takes one more name, so no pattern costs exponential time.
static bool matches_path(const struct rule *rule, const char *path, int flags) {
    const char *segment = rule->first;
    const char *retry_segment = NULL;
    const char *retry_path = NULL;
    while (path) {
        if (segment <= rule->last && spans_directories(segment)) {
            if (segment == rule->last) {
                return true;
            }
            retry_segment = segment += strlen(segment) + 1;
            retry_path = path;
        } else if (segment <= rule->last && matches_first_name(segment, path, flags)) {
            segment += strlen(segment) + 1;
            path = skip_name(path);
        } else if (retry_segment) {
            segment = retry_segment;
            path = retry_path = skip_name(retry_path);
        } else {
            return false;
        }
    }
    return segment > rule->last;
}

enum ignore_verdict ignore_match(const struct ignore_rules *rules,
                                 const struct ignore_query *query) {
    if (!rules) {
        return IGNORE_UNDECIDED;
    }
    const char *relative = query->path + rules->base_length + 1;
    const char *name = strrchr(query->path, '/') + 1;
    uint32_t letters = letters_of(name, strlen(name));
    int flags = query->fold_case ? FNM_CASEFOLD : 0;
    for (size_t i = rules->count; i-- > 0;) {
        const struct rule *rule = &rules->rules[i];
        if ((rule->letters & ~letters) || (rule->only_directories && !query->is_directory)) {
            continue;
        }
        if (rule->anchored ? matches_path(rule, relative, flags)
                           : fnmatch(rule->first, name, flags) == 0) {
            return rule->negated ? IGNORE_INCLUDED : IGNORE_EXCLUDED;
        }
    }
    return IGNORE_UNDECIDED;
}

void ignore_free(struct ignore_rules *rules) {
    if (rules) {
        free(rules->text);
        free(rules->rules);
        free(rules);
    }
}
