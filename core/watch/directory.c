#include "watch/directory.h"

#include "alloc.h"
#include "stat/version.h"

bool directory_set_rules(struct directory *directory, const struct entry *file) {
    if (file->version == directory->rules_version) {
        return false;
    }
    ignore_free(directory->rules);
    directory->rules = NULL;
    directory->rules_version = file->version;
    if (file->version != VERSION_ABSENT) {
        char path[TREE_PATH_SIZE];
        size_t length = tree_path(directory->node, path);
        tree_path_append(path, length, file->name);
        directory->rules = ignore_load(path, length);
    }
    return true;
}

void directory_open_repository(struct directory *directory, struct list *repositories) {
    if (directory->repository) {
        return;
    }
    char path[TREE_PATH_SIZE];
    tree_path(directory->node, path);
    struct repository *repository = alloc_zeroed(sizeof *repository);
    repository->node = directory->node;
    scope_open(&repository->scope, path);
    list_append(repositories, &repository->link);
    directory->repository = repository;
}

void directory_close_repository(struct directory *directory, struct list *repositories) {
    struct repository *repository = directory->repository;
    if (!repository) {
        return;
    }
    if (repository->borrower) {
        *repository->borrower = NULL;
    }
    list_remove(repositories, &repository->link);
    scope_close(&repository->scope);
    free(repository);
    directory->repository = NULL;
}
