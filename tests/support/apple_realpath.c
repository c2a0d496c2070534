// Apple's realpath gives each name as the disk spells it, and glibc's as it was asked for. The
// build of macOS's layers on Linux links this one in its place.
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#define FUSE_SUPER_MAGIC 0x65735546

char *__real_realpath(const char *path, char *resolved);

// Appends the entry of the folder `spelt` that `name` reaches.
static void append_entry(char *spelt, const char *name) {
    DIR *folder = opendir(*spelt ? spelt : "/");
    char found[NAME_MAX + 1];
    strcpy(found, name);
    struct stat wanted;
    if (folder && fstatat(dirfd(folder), name, &wanted, AT_SYMLINK_NOFOLLOW) == 0) {
        bool is_exact = false;
        for (const struct dirent *entry; !is_exact && (entry = readdir(folder));) {
            is_exact = strcmp(entry->d_name, name) == 0;
            if (is_exact || entry->d_ino == wanted.st_ino) {
                strcpy(found, entry->d_name);
            }
        }
    }
    if (folder) {
        closedir(folder);
    }
    strcat(strcat(spelt, "/"), found);
}

char *__wrap_realpath(const char *path, char *resolved) {
    char real[PATH_MAX];
    if (!__real_realpath(path, real)) {
        return NULL;
    }
    // Only folding_fs.c folds here, and listing every folder would slow the other tests.
    char spelt[2 * PATH_MAX] = "";
    struct statfs system;
    if (statfs(real, &system) == 0 && system.f_type == FUSE_SUPER_MAGIC) {
        char *rest = NULL;
        for (char *name = strtok_r(real, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
            append_entry(spelt, name);
        }
    }
    const char *result = *spelt ? spelt : real;
    return resolved ? strcpy(resolved, result) : strdup(result);
}
