#include "git/cat_file.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include "alloc.h"
#include "worker/channel.h"

enum {
    PATIENCE_MS = 10000,
    LONGEST_LINE = ID_TEXT_SIZE + PATH_MAX + 32
};

// Nothing that a repository configures may run. Raw objects pass through no filter and need no
// index, which leaves a partial clone's fetch of what it lacks: that is turned off, and for a git
// too old to know how, every transport is forbidden.
static int spawn_git(pid_t *pid, const char *git_directory, int socket) {
    const char *search_path = getenv("PATH");
    char *path_variable = alloc_format("PATH=%s", search_path ? search_path : "/usr/bin:/bin");
    char *environment[] = {
        path_variable,           "GIT_NO_LAZY_FETCH=1",      "GIT_ALLOW_PROTOCOL=",
        "GIT_CONFIG_NOSYSTEM=1", "GIT_NO_REPLACE_OBJECTS=1", NULL};
    char *arguments[] = {"git", "--no-pager",      "--git-dir", (char *)git_directory,
                         "-c",  "core.fsmonitor=", "cat-file",  "--batch",
                         NULL};

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    // Or a relative folder on PATH would find a `git` that came with the project.
    posix_spawn_file_actions_addchdir_np(&files, "/");
    int error = posix_spawnp(pid, "git", &files, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&files);
    free(path_variable);
    return error;
}

static bool start(struct worker *git, const char *git_directory) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
        return false;
    }
    pid_t pid = 0;
    int error = spawn_git(&pid, git_directory, ends[1]);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return false;
    }
    *git = (struct worker){.pid = pid, .socket = ends[0]};
    return true;
}

static bool receive_line(int socket, char line[LONGEST_LINE], int64_t deadline) {
    for (size_t i = 0; i < LONGEST_LINE && channel_receive(socket, line + i, 1, deadline) == 0;
         i++) {
        if (line[i] == '\n') {
            line[i] = '\0';
            return true;
        }
    }
    return false;
}

// The answer is "<id> <type> <size>", the content and a newline; or the request and " missing".
static enum lookup receive_blob(int socket, struct blob *blob) {
    int64_t deadline = channel_deadline(PATIENCE_MS);
    char line[LONGEST_LINE];
    if (!receive_line(socket, line, deadline)) {
        return LOOKUP_FAILED;
    }
    const char *last_word = strrchr(line, ' ');
    char *end = NULL;
    size_t size = last_word ? strtoul(last_word, &end, 10) : 0;
    if (!end || *end) {
        return LOOKUP_ABSENT;
    }
    char *content = size < SIZE_MAX ? malloc(size + 1) : NULL;
    if (!content || channel_receive(socket, content, size + 1, deadline)) {
        free(content);
        return LOOKUP_FAILED;
    }
    if (!strstr(line, " blob ")) {
        free(content);
        return LOOKUP_ABSENT;
    }
    *blob = (struct blob){.content = content, .size = size};
    snprintf(blob->id, sizeof blob->id, "%.*s", 2 * SHA256_SIZE, line);
    return LOOKUP_FOUND;
}

enum lookup cat_file_read(struct cat_file *reader, const char *git_directory, const char *commit,
                          const char *path, struct blob *blob) {
    if (strchr(path, '\n') || strlen(path) >= PATH_MAX) {
        return LOOKUP_ABSENT;
    }
    enum lookup result = LOOKUP_FAILED;
    if (!reader->failed && (reader->git.pid || start(&reader->git, git_directory))) {
        char *request = alloc_format("%s:%s\n", commit, path);
        size_t length = strlen(request);
        if (send(reader->git.socket, request, length, MSG_NOSIGNAL) == (ssize_t)length) {
            result = receive_blob(reader->git.socket, blob);
        }
        free(request);
    }
    reader->failed = result == LOOKUP_FAILED;
    return result;
}

void cat_file_close(struct cat_file *reader) {
    worker_stop(&reader->git);
}
