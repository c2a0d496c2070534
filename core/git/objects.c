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

static enum lookup explain(struct objects *objects, int error) {
    objects->problem = library_error();
    bool absent = error == GIT_ENOTFOUND || error == GIT_EINVALIDSPEC || error == GIT_EAMBIGUOUS;
    return absent ? LOOKUP_ABSENT : LOOKUP_FAILED;
}

static enum lookup copy_content(struct objects *objects, const void *content, size_t size,
                                struct blob *blob) {
    blob->size = size;
    blob->content = malloc(size + 1);
    if (!blob->content) {
        objects->problem = "the file does not fit in memory";
        return LOOKUP_FAILED;
    }
    memcpy(blob->content, content, size);
    blob->content[size] = '\0';
    return LOOKUP_FOUND;
}

static enum lookup read_with_library(struct objects *objects, const struct layout *layout,
                                     const char *commit, const char *path, struct blob *blob) {
    git_object *found = NULL;
    int error = objects->store ? 0 : open_store(objects, layout);
    error = error ? error : find_blob(objects->store, commit, path, &found);
    if (error) {
        return explain(objects, error);
    }
    *blob = (struct blob){.type = "blob"};
    git_oid_tostr(blob->id, sizeof blob->id, git_object_id(found));
    enum lookup result = copy_content(objects, git_blob_rawcontent((git_blob *)found),
                                      git_blob_rawsize((git_blob *)found), blob);
    git_object_free(found);
    return result;
}

static enum lookup read_with_git(struct objects *objects, const struct layout *layout,
                                 const char *name, struct blob *blob) {
    objects->problem = "the repository uses SHA-256 ids, and the `git` on PATH could not read it";
    return cat_file_read(&objects->sha256, layout, name, blob);
}

enum lookup objects_read_file(struct objects *objects, const struct layout *layout,
                              const char *commit, const char *path, struct blob *blob) {
    if (strlen(commit) == 2 * (size_t)SHA1_SIZE) {
        return read_with_library(objects, layout, commit, path, blob);
    }
    char *name = alloc_format("%s:%s", commit, path);
    enum lookup result = read_with_git(objects, layout, name, blob);
    free(name);
    if (result == LOOKUP_FOUND && strcmp(blob->type, "blob") != 0) {
        free(blob->content);
        return LOOKUP_ABSENT;
    }
    return result;
}

// `digits` is the start of its id.
static int find_object(git_odb *database, const char *digits, size_t limit,
                       git_odb_object **found) {
    git_oid start;
    git_oid id;
    size_t size = 0;
    git_object_t type = GIT_OBJECT_ANY;
    int error = git_oid_fromstrp(&start, digits);
    error = error ? error : git_odb_exists_prefix(&id, database, &start, strlen(digits));
    error = error ? error : git_odb_read_header(&size, &type, database, &id);
    if (error) {
        return error;
    }
    return size > limit ? GIT_ENOTFOUND : git_odb_read(found, database, &id);
}

enum lookup objects_read(struct objects *objects, const struct layout *layout, const char *id,
                         size_t limit, struct blob *blob) {
    size_t length = strspn(id, "0123456789abcdef");
    if (id[length] || length < GIT_OID_MINPREFIXLEN || length > 2 * layout->id_size) {
        objects->problem = "that is no object id";
        return LOOKUP_ABSENT;
    }
    if (layout->id_size != SHA1_SIZE) {
        return read_with_git(objects, layout, id, blob);
    }
    git_odb *database = NULL;
    git_odb_object *found = NULL;
    int error = objects->store ? 0 : open_store(objects, layout);
    error = error ? error : git_repository_odb(&database, objects->store);
    error = error ? error : find_object(database, id, limit, &found);
    git_odb_free(database);
    if (error) {
        return explain(objects, error);
    }
    git_oid_tostr(blob->id, sizeof blob->id, git_odb_object_id(found));
    snprintf(blob->type, sizeof blob->type, "%s",
             git_object_type2string(git_odb_object_type(found)));
    enum lookup result =
        copy_content(objects, git_odb_object_data(found), git_odb_object_size(found), blob);
    git_odb_object_free(found);
    return result;
}

// An item is an octal mode, a space, a name, a NUL and an id.
bool objects_next_item(const struct blob *tree, size_t id_size, size_t *at,
                       struct tree_item *item) {
    const char *start = tree->content + *at;
    char *space = NULL;
    uint32_t mode = (uint32_t)strtoul(start, &space, 8);
    size_t id_at = *at + strlen(start) + 1;
    if (*space != ' ' || id_at + id_size > tree->size) {
        return false;
    }
    *item = (struct tree_item){space + 1, (const unsigned char *)tree->content + id_at, mode};
    *at = id_at + id_size;
    return true;
}

void objects_close(struct objects *objects) {
    git_repository_free(objects->store);
    cat_file_close(&objects->sha256);
}
