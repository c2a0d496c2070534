#include "files.h"

#include <sys/stat.h>

#include "alloc.h"
#include "descriptor.h"
#include "os/file.h"
#include "os/path.h"
#include "os/private.h"
#include "retry.h"
#include "stat/version.h"
#include "uuid.h"

enum {
    PERMISSION_BITS = 0777
};

static int mode_for(int flags) {
    return flags & FILE_PRIVATE ? DESCRIPTOR_OWNER_ONLY : 0666;
}

static int check_regular(const uv_stat_t *info) {
    if (S_ISREG(info->st_mode)) {
        return 0;
    }
    return S_ISDIR(info->st_mode) ? UV_EISDIR : UV_EINVAL;
}

int file_rename(const char *from, const char *to) {
    struct retry retry = {.patience_ms = RETRY_PATIENT_MS};
    int error = 0;
    do {
        error = file_try_rename(from, to);
    } while (retry_after(&retry, error));
    return error;
}

static bool is_folder(const char *path) {
    uv_stat_t info;
    return version_lstat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

int file_unlink(const char *path) {
    struct retry retry = {.patience_ms = RETRY_PATIENT_MS};
    int error = 0;
    do {
        uv_fs_t request;
        error = uv_fs_unlink(NULL, &request, path, NULL);
        uv_fs_req_cleanup(&request);
        // Linux has a word of its own for this, and no wait would help.
        if (error == UV_EPERM && is_folder(path)) {
            return UV_EISDIR;
        }
    } while (retry_after(&retry, error));
    return error;
}

int file_remove_folder(const char *path) {
    struct retry retry = {.patience_ms = RETRY_PATIENT_MS};
    int error = 0;
    do {
        uv_fs_t request;
        error = uv_fs_rmdir(NULL, &request, path, NULL);
        uv_fs_req_cleanup(&request);
    } while (retry_after(&retry, error));
    return error;
}

// Some file systems cannot change a mode, so it is left alone where it is right already.
static int copy_mode(uv_file file, const uv_stat_t *old) {
    uv_stat_t info;
    int error = version_fstat(file, &info);
    if (error || (info.st_mode & PERMISSION_BITS) == (old->st_mode & PERMISSION_BITS)) {
        return error;
    }
    return descriptor_set_mode(file, (int)(old->st_mode & PERMISSION_BITS));
}

// Fills a new file and renames it over the target, or leaves nothing behind.
static int replace_from(const char *temporary, const char *target, const void *data, size_t size,
                        int flags) {
    uv_stat_t old;
    bool exists = version_stat(target, &old) == 0;
    // Root could otherwise replace /dev/null itself, through a link to it.
    int error = exists ? check_regular(&old) : 0;
    if (error) {
        return error;
    }
    uv_file file = descriptor_try_open(temporary, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL,
                                       mode_for(flags));
    if (file < 0) {
        return file;
    }
    if (exists && !(flags & FILE_PRIVATE)) {
        private_copy_list(target, temporary);
        error = copy_mode(file, &old);
    }
    if (!error) {
        error = descriptor_write(file, data, size, DESCRIPTOR_HERE);
    }
    if (!error && !(flags & FILE_UNSYNCED)) {
        error = descriptor_sync(file);
    }
    // A network file system may report a failed write only now.
    int closing = descriptor_close(file);
    if (!error) {
        error = closing ? closing : file_rename(temporary, target);
    }
    if (error) {
        file_unlink(temporary);
    }
    return error;
}

int file_replace(const char *path, const void *data, size_t size, int flags) {
    char uuid[UUID_SIZE];
    int error = uuid_make_text(uuid);
    if (error) {
        return error;
    }
    char *real = NULL;
    const char *target = path_real(path, &real) == 0 ? real : path;
    char *temporary = alloc_format("%s.%d.%s.tmp", target, (int)uv_os_getpid(), uuid);
    error = replace_from(temporary, target, data, size, flags);
    if (!error && !(flags & FILE_UNSYNCED)) {
        error = file_sync_parent(target);
    }
    free(temporary);
    free(real);
    return error;
}

// It opens the file anew, since Windows does not let a descriptor for appending shorten it. If this
// fails a torn last line stays, which every reader allows for.
static void cut_back(const char *path, const uv_stat_t *before) {
    uv_file file = descriptor_open(path, UV_FS_O_WRONLY | UV_FS_O_NONBLOCK, 0, RETRY_PATIENT_MS);
    if (file < 0) {
        return;
    }
    uv_stat_t now;
    if (version_fstat(file, &now) == 0 && now.st_dev == before->st_dev &&
        now.st_ino == before->st_ino) {
        descriptor_truncate(file, (int64_t)before->st_size);
    }
    descriptor_close(file);
}

static int append_to(uv_file file, const char *path, const void *data, size_t size, int flags) {
    uv_stat_t before;
    int error = version_fstat(file, &before);
    if (!error) {
        error = check_regular(&before);
    }
    if (error) {
        return error;
    }
    error = descriptor_write(file, data, size, DESCRIPTOR_HERE);
    if (!error && !(flags & FILE_UNSYNCED)) {
        error = descriptor_sync(file);
        if (!error && before.st_size == 0) {
            error = file_sync_parent(path);
        }
    }
    if (error && !(flags & FILE_SHARED)) {
        cut_back(path, &before);
    }
    return error;
}

int file_append(const char *path, const void *data, size_t size, int flags) {
    // Not blocking: opening a FIFO that has taken the file's place must fail, not hang.
    int how = UV_FS_O_WRONLY | UV_FS_O_APPEND | UV_FS_O_CREAT | UV_FS_O_NONBLOCK;
    // What may be lost is not worth holding up its writer, which may be the loop.
    unsigned patience_ms = flags & FILE_UNSYNCED ? RETRY_BRIEF_MS : RETRY_PATIENT_MS;
    uv_file file = descriptor_open(path, how, mode_for(flags), patience_ms);
    if (file < 0) {
        return file;
    }
    int error = append_to(file, path, data, size, flags);
    descriptor_close(file);
    return error;
}
