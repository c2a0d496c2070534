#include "git/variables.h"

#include <uv.h>

#include "alloc.h"

struct assignment {
    char *top;
    char **variables;
};

static uv_mutex_t mutex;
static struct assignment *assignments;
static size_t count, capacity;

static void open_mutex(void) {
    if (uv_mutex_init(&mutex) < 0) {
        abort();
    }
}

static void lock(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, open_mutex);
    uv_mutex_lock(&mutex);
}

static struct assignment *find(const char *top) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(assignments[i].top, top) == 0) {
            return &assignments[i];
        }
    }
    return NULL;
}

static char **copy_of(char *const variables[]) {
    size_t length = 0;
    while (variables[length]) {
        length++;
    }
    char **copy = (char **)alloc_zeroed((length + 1) * sizeof *copy);
    for (size_t i = 0; i < length; i++) {
        copy[i] = alloc_string(variables[i]);
    }
    return copy;
}

void variables_assign(const char *top, char *const variables[]) {
    lock();
    struct assignment *assignment = find(top);
    if (assignment) {
        for (char **variable = assignment->variables; *variable; variable++) {
            free(*variable);
        }
        free((void *)assignment->variables);
    } else {
        assignments = alloc_grow(assignments, &capacity, count + 1, sizeof *assignments);
        assignment = &assignments[count++];
        assignment->top = alloc_string(top);
    }
    assignment->variables = copy_of(variables);
    uv_mutex_unlock(&mutex);
}

static const char *value_in(char *const variables[], const char *name) {
    size_t length = strlen(name);
    for (; *variables; variables++) {
        if (strncmp(*variables, name, length) == 0 && (*variables)[length] == '=') {
            return *variables + length + 1;
        }
    }
    return NULL;
}

char *variables_get(const char *top, const char *name) {
    lock();
    const struct assignment *assignment = find(top);
    const char *value = assignment ? value_in(assignment->variables, name) : getenv(name);
    char *copy = value ? alloc_string(value) : NULL;
    uv_mutex_unlock(&mutex);
    return copy;
}
