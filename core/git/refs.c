#include "git/refs.h"

#include "alloc.h"
#include "git/reftable.h"
#include "stat/buffered.h"
#include "stat/regular.h"
#include "stat/version.h"

enum {
    LARGEST_LOG = 1 << 30,
    LONGEST_LINE = ID_TEXT_SIZE + REF_NAME_SIZE + 1
};

// Copies the id that starts `text`, and returns its length: 0 if there is none.
static size_t parse_id(const char *text, char id[ID_TEXT_SIZE]) {
    size_t length = strspn(text, "0123456789abcdef");
    if (length != 2 * (size_t)SHA1_SIZE && length != 2 * (size_t)SHA256_SIZE) {
        return 0;
    }
    memcpy(id, text, length);
    id[length] = '\0';
    return length;
}

static enum lookup read_loose(const char *path, struct ref *ref) {
    uv_stat_t info;
    char *text = NULL;
    size_t length = 0;
    *ref = (struct ref){0};
    int error = regular_read(path, sizeof ref->target, &info, &text, &length);
    if (error) {
        // UV_EINVAL is a folder of other refs.
        return version_is_absence(error) || error == UV_EINVAL ? LOOKUP_ABSENT : LOOKUP_FAILED;
    }
    if (strncmp(text, "ref:", 4) == 0) {
        const char *target = text + 4 + strspn(text + 4, " \t");
        memcpy(ref->target, target, strcspn(target, " \t\r\n"));
    } else {
        parse_id(text, ref->id);
    }
    free(text);
    return ref->id[0] || ref->target[0] ? LOOKUP_FOUND : LOOKUP_FAILED;
}

static enum lookup read_packed(const char *path, const char *name, struct ref *ref) {
    struct buffered input;
    int error = buffered_open(&input, path);
    if (error) {
        return version_is_absence(error) ? LOOKUP_ABSENT : LOOKUP_FAILED;
    }
    bool found = false;
    char line[LONGEST_LINE];
    size_t length = 0;
    while (!found && (length = buffered_read_through(&input, '\n', line, sizeof line - 1)) > 0) {
        line[length] = '\0';
        line[strcspn(line, "\r\n")] = '\0';
        const char *space = strchr(line, ' ');
        found = space && strcmp(space + 1, name) == 0 && parse_id(line, ref->id);
    }
    buffered_close(&input);
    return found ? LOOKUP_FOUND : LOOKUP_ABSENT;
}

// Where refs are not files, the file HEAD names a branch that cannot exist. Unlike the
// configuration it is read anyway, so a `git refs migrate` is noticed.
static bool uses_reftable(const struct layout *layout, struct inputs *inputs) {
    struct ref head;
    read_loose(inputs_add(inputs, alloc_format("%s/HEAD", layout->own)).path, &head);
    return strcmp(head.target, "refs/heads/.invalid") == 0;
}

enum lookup refs_read(const struct layout *layout, const char *name, struct ref *ref,
                      struct inputs *inputs) {
    if (strstr(name, "..")) {
        return LOOKUP_FAILED;
    }
    bool is_shared = strncmp(name, "refs/", 5) == 0;
    const char *folder = is_shared ? layout->common : layout->own;
    if (uses_reftable(layout, inputs)) {
        struct input list = inputs_add(inputs, alloc_format("%s/reftable/tables.list", folder));
        return reftable_read(list.path, name, ref);
    }
    struct input loose = inputs_add(inputs, alloc_format("%s/%s", folder, name));
    enum lookup result = read_loose(loose.path, ref);
    if (result == LOOKUP_ABSENT && is_shared) {
        struct input packed = inputs_add(inputs, alloc_format("%s/packed-refs", folder));
        return read_packed(packed.path, name, ref);
    }
    return result;
}

// A line starts with the old id and the new one, and the newest comes last.
static enum lookup read_log_file(const char *path, size_t limit, reflog_visitor *visit,
                                 void *context) {
    uv_stat_t info;
    char *text = NULL;
    size_t length = 0;
    int error = regular_read(path, LARGEST_LOG, &info, &text, &length);
    if (error) {
        return version_is_absence(error) ? LOOKUP_FOUND : LOOKUP_FAILED;
    }
    while (limit > 0 && length > 0) {
        const char *line = text + last_line_start(text, length - 1);
        char old_id[ID_TEXT_SIZE];
        char new_id[ID_TEXT_SIZE];
        size_t id_length = parse_id(line, old_id);
        if (id_length && line[id_length] == ' ' && parse_id(line + id_length + 1, new_id)) {
            visit(context, old_id, new_id);
            limit--;
        }
        length = (size_t)(line - text);
    }
    free(text);
    return LOOKUP_FOUND;
}

enum lookup refs_read_head_log(const struct layout *layout, size_t limit, reflog_visitor *visit,
                               void *context) {
    struct inputs unused = {0};
    bool in_tables = uses_reftable(layout, &unused);
    inputs_free(&unused);
    char *path =
        alloc_format("%s/%s", layout->own, in_tables ? "reftable/tables.list" : "logs/HEAD");
    enum lookup result = in_tables ? reftable_read_log(path, "HEAD", limit, visit, context)
                                   : read_log_file(path, limit, visit, context);
    free(path);
    return result;
}
