// Usage: folding-fs STORE MOUNT_POINT
//
// Shows a folder as APFS would: a name keeps the spelling that it was made with, and is found under
// any case and any Unicode normalisation. It serves until SIGTERM.
#define FUSE_USE_VERSION 31

#include <dirent.h>
#include <errno.h>
#include <fuse.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

// From the store, which is the working folder.
struct place {
    char path[2 * PATH_MAX];
};

static char *folded(const char *name) {
    utf8proc_uint8_t *result = NULL;
    utf8proc_map((const utf8proc_uint8_t *)name, 0, &result,
                 UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    return result ? (char *)result : strdup(name);
}

// Appends the entry that `name` stands for, or else `name`.
static void append_entry(struct place *place, const char *name) {
    char *wanted = folded(name);
    DIR *folder = opendir(place->path);
    bool found = false;
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));) {
        char *candidate = folded(entry->d_name);
        found = strcmp(candidate, wanted) == 0;
        name = found ? entry->d_name : name;
        free(candidate);
    }
    strcat(strcat(place->path, "/"), name);
    if (folder) {
        closedir(folder);
    }
    free(wanted);
}

static struct place find(const char *path) {
    struct place place = {"."};
    char *names = strdupa(path);
    char *rest = NULL;
    for (char *name = strtok_r(names, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
        append_entry(&place, name);
    }
    return place;
}

static int outcome(ssize_t result) {
    return result < 0 ? -errno : (int)result;
}

static void *on_init(struct fuse_conn_info *connection, struct fuse_config *config) {
    (void)connection;
    // The kernel takes two spellings for two files, so it must remember nothing.
    config->entry_timeout = config->attr_timeout = config->negative_timeout = 0;
    config->use_ino = config->hard_remove = config->nullpath_ok = 1;
    return NULL;
}

static int on_getattr(const char *path, struct stat *status, struct fuse_file_info *file) {
    return outcome(file ? fstat((int)file->fh, status) : lstat(find(path).path, status));
}

static int on_readlink(const char *path, char *target, size_t size) {
    memset(target, 0, size);
    return readlink(find(path).path, target, size - 1) < 0 ? -errno : 0;
}

static int on_create(const char *path, mode_t mode, struct fuse_file_info *file) {
    int descriptor = open(find(path).path, file->flags, mode);
    file->fh = (uint64_t)descriptor;
    return descriptor < 0 ? -errno : 0;
}

static int on_open(const char *path, struct fuse_file_info *file) {
    return on_create(path, 0, file);
}

static int on_release(const char *path, struct fuse_file_info *file) {
    (void)path;
    return outcome(close((int)file->fh));
}

static int on_readdir(const char *path, void *buffer, fuse_fill_dir_t fill, off_t offset,
                      struct fuse_file_info *file, enum fuse_readdir_flags flags) {
    (void)path, (void)offset, (void)flags;
    DIR *folder = fdopendir(dup((int)file->fh));
    rewinddir(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat status = {.st_ino = entry->d_ino, .st_mode = DTTOIF(entry->d_type)};
        fill(buffer, entry->d_name, &status, 0, 0);
    }
    return outcome(closedir(folder));
}

static int on_read(const char *path, char *bytes, size_t size, off_t offset,
                   struct fuse_file_info *file) {
    (void)path;
    return outcome(pread((int)file->fh, bytes, size, offset));
}

static int on_write(const char *path, const char *bytes, size_t size, off_t offset,
                    struct fuse_file_info *file) {
    (void)path;
    return outcome(pwrite((int)file->fh, bytes, size, offset));
}

static int on_truncate(const char *path, off_t size, struct fuse_file_info *file) {
    return outcome(file ? ftruncate((int)file->fh, size) : truncate(find(path).path, size));
}

static int on_chmod(const char *path, mode_t mode, struct fuse_file_info *file) {
    return outcome(file ? fchmod((int)file->fh, mode) : chmod(find(path).path, mode));
}

static int on_utimens(const char *path, const struct timespec times[2],
                      struct fuse_file_info *file) {
    return outcome(file ? futimens((int)file->fh, times)
                        : utimensat(AT_FDCWD, find(path).path, times, AT_SYMLINK_NOFOLLOW));
}

static int on_mkdir(const char *path, mode_t mode) {
    return outcome(mkdir(find(path).path, mode));
}

static int on_unlink(const char *path) {
    return outcome(unlink(find(path).path));
}

static int on_rmdir(const char *path) {
    return outcome(rmdir(find(path).path));
}

static int on_symlink(const char *target, const char *path) {
    return outcome(symlink(target, find(path).path));
}

static int on_link(const char *from, const char *to) {
    return outcome(link(find(from).path, find(to).path));
}

// A rename to another spelling of the same name changes the spelling.
static int on_rename(const char *from, const char *to, unsigned flags) {
    struct place source = find(from);
    struct place target = find(to);
    if (strcmp(source.path, target.path) == 0) {
        strcpy(strrchr(target.path, '/'), strrchr(to, '/'));
    }
    return outcome(renameat2(AT_FDCWD, source.path, AT_FDCWD, target.path, flags));
}

static const struct fuse_operations OPERATIONS = {
    .init = on_init,
    .getattr = on_getattr,
    .readlink = on_readlink,
    .create = on_create,
    .open = on_open,
    .release = on_release,
    .opendir = on_open,
    .releasedir = on_release,
    .readdir = on_readdir,
    .read = on_read,
    .write = on_write,
    .truncate = on_truncate,
    .chmod = on_chmod,
    .utimens = on_utimens,
    .mkdir = on_mkdir,
    .unlink = on_unlink,
    .rmdir = on_rmdir,
    .symlink = on_symlink,
    .link = on_link,
    .rename = on_rename,
};

int main(int argc, char **argv) {
    if (argc != 3) {
        (void)fputs("Usage: folding-fs STORE MOUNT_POINT\n", stderr);
        return EXIT_FAILURE;
    }
    struct fuse_args arguments = FUSE_ARGS_INIT(1, argv);
    struct fuse *fuse = fuse_new(&arguments, &OPERATIONS, sizeof OPERATIONS, NULL);
    if (chdir(argv[1]) < 0 || !fuse || fuse_mount(fuse, argv[2]) < 0) {
        perror("folding-fs");
        return EXIT_FAILURE;
    }
    fuse_set_signal_handlers(fuse_get_session(fuse));
    fuse_loop(fuse);
    fuse_unmount(fuse);
    return EXIT_SUCCESS;
}
