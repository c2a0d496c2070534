#include "git/objects.h"

#include "alloc.h"
#include "git/library.h"

static int open_store(struct objects *objects, const struct layout *layout) {
    library_start();
    char *folder = alloc_format("%s/objects", layout->common);
    git_odb *database = NULL;
    int error = git_odb_open(&database, folder);
    error = error ? error : git_repository_wrap_odb(&objects->store, database);
    git_odb_free(database);
    free(folder);
    return error;
}

static int find_blob(git_repository *store, const char *commit_id, const char *path,
                     git_object **blob) {
    git_oid id;
    git_object *commit = NULL;
    int error = git_oid_fromstr(&id, commit_id);
    error = error ? error : git_object_lookup(&commit, store, &id, GIT_OBJECT_COMMIT);
    error = error ? error : git_object_lookup_bypath(blob, commit, path, GIT_OBJECT_BLOB);
    git_object_free(commit);
    return error;
}

static enum lookup read_with_library(struct objects *objects, const struct layout *layout,
                                     const char *commit, const char *path, struct blob *blob) {
    git_object *found = NULL;
    int error = objects->store ? 0 : open_store(objects, layout);
    error = error ? error : find_blob(objects->store, commit, path, &found);
    if (error) {
        objects->problem = library_error();
        return error == GIT_ENOTFOUND || error == GIT_EINVALIDSPEC ? LOOKUP_ABSENT : LOOKUP_FAILED;
    }
    git_oid_tostr(blob->id, sizeof blob->id, git_object_id(found));
    blob->size = git_blob_rawsize((git_blob *)found);
    blob->content = malloc(blob->size + 1);
    if (blob->content) {
        memcpy(blob->content, git_blob_rawcontent((git_blob *)found), blob->size);
    }
    git_object_free(found);
    objects->problem = "the file does not fit in memory";
    return blob->content ? LOOKUP_FOUND : LOOKUP_FAILED;
}

enum lookup objects_read_file(struct objects *objects, const struct layout *layout,
                              const char *commit, const char *path, struct blob *blob) {
    if (strlen(commit) == 2 * (size_t)SHA1_SIZE) {
        return read_with_library(objects, layout, commit, path, blob);
    }
    objects->problem = "the repository uses SHA-256 ids, and the `git` on PATH could not read it";
    return cat_file_read(&objects->sha256, layout->common, commit, path, blob);
}

void objects_close(struct objects *objects) {
    git_repository_free(objects->store);
    cat_file_close(&objects->sha256);
}
