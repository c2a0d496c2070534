#include "git/cat_file.h"

#include "alloc.h"
#include "git/variables.h"
#include "os/path.h"
#include "os/stream.h"

enum {
    PATIENCE_MS = 10000,
    LONGEST_LINE = ID_TEXT_SIZE + PATH_SIZE + 32
};

// Nothing that a repository configures may run. Raw objects pass through no filter and need no
// index, which leaves a partial clone's fetch of what it lacks: that is turned off, and for a git
// too old to know how, every transport is forbidden.
static bool start(struct child *git, const struct layout *layout) {
    char *given = variables_get(layout->top, "PATH");
    const char *search_path = given ? given : "/usr/bin:/bin";
    char *path_variable = alloc_format("PATH=%s", search_path);
    char *environment[] = {
        path_variable,           "GIT_NO_LAZY_FETCH=1",      "GIT_ALLOW_PROTOCOL=",
        "GIT_CONFIG_NOSYSTEM=1", "GIT_NO_REPLACE_OBJECTS=1", NULL};
    char *arguments[] = {"git",          "--no-pager", "--git-dir",
                         layout->common, "-c",         "core.fsmonitor=",
                         "cat-file",     "--batch",    NULL};
    int error = child_start_tool(git, search_path, arguments, environment);
    free(given);
    free(path_variable);
    return error == 0;
}

static bool receive(struct stream *stream, char *buffer, size_t size, int64_t deadline) {
    size_t received = 0;
    return stream_receive(stream, buffer, size, &received, deadline) == 0;
}

static bool receive_line(struct stream *stream, char line[LONGEST_LINE], int64_t deadline) {
    for (size_t i = 0; i < LONGEST_LINE && receive(stream, line + i, 1, deadline); i++) {
        if (line[i] == '\n') {
            line[i] = '\0';
            return true;
        }
    }
    return false;
}

// The answer is "<id> <type> <size>", the content and a newline; or the request and " missing".
static enum lookup receive_blob(struct stream *stream, struct blob *blob, int64_t deadline) {
    char line[LONGEST_LINE];
    if (!receive_line(stream, line, deadline)) {
        return LOOKUP_FAILED;
    }
    const char *last_word = strrchr(line, ' ');
    char *end = NULL;
    size_t size = last_word ? strtoull(last_word, &end, 10) : 0;
    if (!end || *end) {
        return LOOKUP_ABSENT;
    }
    char *content = size < SIZE_MAX ? malloc(size + 1) : NULL;
    if (!content || !receive(stream, content, size + 1, deadline)) {
        free(content);
        return LOOKUP_FAILED;
    }
    *blob = (struct blob){.content = content, .size = size};
    content[size] = '\0';
    if (sscanf(line, "%64s %7s", blob->id, blob->type) != 2) {
        free(content);
        return LOOKUP_FAILED;
    }
    return LOOKUP_FOUND;
}

enum lookup cat_file_read(struct cat_file *reader, const struct layout *layout, const char *name,
                          struct blob *blob) {
    if (strchr(name, '\n') || strlen(name) >= ID_TEXT_SIZE + PATH_SIZE) {
        return LOOKUP_ABSENT;
    }
    enum lookup result = LOOKUP_FAILED;
    if (!reader->failed && (reader->git.pid || start(&reader->git, layout))) {
        char *request = alloc_format("%s\n", name);
        int64_t deadline = stream_deadline(PATIENCE_MS);
        size_t sent = 0;
        if (stream_send(reader->git.stream, request, strlen(request), &sent, deadline) == 0) {
            result = receive_blob(reader->git.stream, blob, deadline);
        }
        free(request);
    }
    reader->failed = result == LOOKUP_FAILED;
    return result;
}

void cat_file_close(struct cat_file *reader) {
    child_stop(&reader->git);
}
