#include "git/ignore.h"

#include <strings.h>

#include "alloc.h"
#include "git/glob.h"
#include "os/precompose.h"
#include "stat/regular.h"
#include "stat/version.h"

// Git gives up on an ignore file at this size too.
enum {
    LARGEST_FILE = 100 << 20
};

struct rule {
    const char *pattern;
    uint32_t literal_length; // Of its start, up to the first wildcard or escape.
    uint32_t letters;        // A name must have all of these to match.
    bool negated, only_directories, anchored;
};

struct ignore_rules {
    char *text;
    struct rule *rules;
    size_t count, capacity, base_length;
};

// A rough set of the bytes in a text, blind to case. It spares nearly all matching.
static uint32_t letters_of(const char *text, size_t length) {
    uint32_t letters = 0;
    for (size_t i = 0; i < length; i++) {
        letters |= text[i] == '*' || text[i] == '?' ? 0 : 1U << (text[i] & 31);
    }
    return letters;
}

// The letters that a file's own name must have, wherever the file lies.
static uint32_t required_letters(const char *pattern) {
    const char *slash = strrchr(pattern, '/');
    const char *name = slash ? slash + 1 : pattern;
    bool may_span = pattern + strcspn(pattern, "[") < name || strstr(name, "**");
    return may_span ? 0 : letters_of(name, strcspn(name, "[\\"));
}

static void trim_spaces(char *line) {
    char *end = line;
    for (char *at = line; *at; at++) {
        if (*at == '\\' && at[1]) {
            end = ++at + 1;
        } else if (*at != ' ') {
            end = at + 1;
        }
    }
    *end = '\0';
}

static void add_rule(struct ignore_rules *rules, char *line) {
    trim_spaces(line);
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
    rule.pattern = pattern + (pattern[0] == '/');
    rule.literal_length = (uint32_t)strcspn(rule.pattern, "*?[\\");
    rule.letters = required_letters(rule.pattern);
    rules->rules = alloc_grow(rules->rules, &rules->capacity, rules->count + 1, sizeof rule);
    rules->rules[rules->count++] = rule;
}

// Takes over `text`.
static struct ignore_rules *parse(char *text, size_t length, size_t base_length) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct ignore_rules *rules = alloc_zeroed(sizeof *rules);
    rules->text = text;
    rules->base_length = base_length;
    char *line = text + (strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0);
    while (line < text + length) {
        char *end = memchr(line, '\n', (size_t)(text + length - line));
        end = end ? end : text + length;
        *end = '\0';
        if (end > line && end[-1] == '\r') {
            end[-1] = '\0';
        }
        add_rule(rules, line);
        line = end + 1;
    }
    return rules;
}

struct ignore_rules *ignore_parse(const char *text, size_t base_length) {
    return parse(alloc_string(text), strlen(text), base_length);
}

struct ignore_rules *ignore_load_excludes(const char *file, size_t base_length) {
    uv_stat_t info;
    char *text = NULL;
    size_t length = 0;
    if (regular_read(file, LARGEST_FILE, &info, &text, &length) < 0) {
        return NULL;
    }
    return parse(text, length, base_length);
}

struct ignore_rules *ignore_load(const char *file, size_t base_length) {
    uv_stat_t info;
    if (version_lstat(file, &info) < 0 || version_is_link(&info)) {
        return NULL;
    }
    return ignore_load_excludes(file, base_length);
}

// Like Debian 12's and 13's git, this compares a path's literal start apart from the rest. So the
// stars of `a**/b` span folders, which in git 2.55 they do not.
static bool matches_path(const struct rule *rule, const char *path, bool fold_case) {
    size_t length = rule->literal_length;
    int difference =
        fold_case ? strncasecmp(rule->pattern, path, length) : strncmp(rule->pattern, path, length);
    return difference == 0 && glob_matches(rule->pattern + length, path + length, fold_case);
}

static enum ignore_verdict match_relative(const struct ignore_rules *rules, const char *relative,
                                          const struct ignore_query *query) {
    const char *slash = strrchr(relative, '/');
    const char *name = slash ? slash + 1 : relative;
    uint32_t letters = letters_of(name, strlen(name));
    for (size_t i = rules->count; i-- > 0;) {
        const struct rule *rule = &rules->rules[i];
        if ((rule->letters & ~letters) || (rule->only_directories && !query->is_directory)) {
            continue;
        }
        if (rule->anchored ? matches_path(rule, relative, query->fold_case)
                           : glob_matches(rule->pattern, name, query->fold_case)) {
            return rule->negated ? IGNORE_INCLUDED : IGNORE_EXCLUDED;
        }
    }
    return IGNORE_UNDECIDED;
}

enum ignore_verdict ignore_match(const struct ignore_rules *rules,
                                 const struct ignore_query *query) {
    if (!rules) {
        return IGNORE_UNDECIDED;
    }
    const char *relative = query->path + rules->base_length + 1;
    char *composed = query->precompose ? precompose(relative) : NULL;
    enum ignore_verdict verdict = match_relative(rules, composed ? composed : relative, query);
    free(composed);
    return verdict;
}

void ignore_free(struct ignore_rules *rules) {
    if (rules) {
        free(rules->text);
        free(rules->rules);
        free(rules);
    }
}
