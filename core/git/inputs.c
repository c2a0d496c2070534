#include "git/inputs.h"

#include "alloc.h"
#include "stat/version.h"

struct input inputs_add_as(struct inputs *inputs, char *path, uint64_t version) {
    for (size_t i = 0; i < inputs->count; i++) {
        if (strcmp(inputs->files[i].path, path) == 0) {
            free(path);
            return inputs->files[i];
        }
    }
    struct input file = {path, version};
    inputs->files = alloc_grow(inputs->files, &inputs->capacity, inputs->count + 1, sizeof file);
    inputs->files[inputs->count++] = file;
    return file;
}

struct input inputs_add(struct inputs *inputs, char *path) {
    return inputs_add_as(inputs, path, version_digest_at(path));
}

bool inputs_changed(const struct inputs *inputs, const struct inputs *current) {
    for (size_t i = 0; i < inputs->count; i++) {
        const struct input *file = &inputs->files[i];
        bool known =
            current && i < current->count && strcmp(current->files[i].path, file->path) == 0;
        if (file->version != (known ? current->files[i].version : version_digest_at(file->path))) {
            return true;
        }
    }
    return false;
}

void inputs_free(struct inputs *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        free(inputs->files[i].path);
    }
    free(inputs->files);
    *inputs = (struct inputs){0};
}
