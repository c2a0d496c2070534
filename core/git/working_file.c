#include "git/working_file.h"

#include <inttypes.h>
#include <sha1.h>
#include <sha2.h>
#include <string.h>

#include "descriptor.h"
#include "stat/regular.h"
#include "stat/version.h"

enum {
    PIECE_SIZE = 32 * 1024
};

struct hash {
    size_t id_size;
    SHA1_CTX sha1;
    SHA2_CTX sha256;
};

static void hash_add(struct hash *hash, const char *bytes, size_t count) {
    if (hash->id_size == SHA1_SIZE) {
        SHA1Update(&hash->sha1, (const uint8_t *)bytes, count);
    } else {
        SHA256Update(&hash->sha256, (const uint8_t *)bytes, count);
    }
}

static struct hash hash_start(size_t id_size, uint64_t blob_size) {
    struct hash hash = {.id_size = id_size};
    SHA1Init(&hash.sha1);
    SHA256Init(&hash.sha256);
    char header[32];
    int length = snprintf(header, sizeof header, "blob %" PRIu64, blob_size);
    hash_add(&hash, header, (size_t)length + 1);
    return hash;
}

static void hash_end(struct hash *hash, char text[ID_TEXT_SIZE]) {
    uint8_t id[SHA256_SIZE];
    if (hash->id_size == SHA1_SIZE) {
        SHA1Final(id, &hash->sha1);
    } else {
        SHA256Final(id, &hash->sha256);
    }
    id_to_text(id, hash->id_size, text);
}

struct census {
    uint64_t returns, pairs, nuls, controls, printable;
    char last;
};

static void count_bytes(struct census *census, const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte == '\r') {
            census->returns++;
        } else if (byte == '\n') {
            census->pairs += census->last == '\r';
        } else if (byte == 0) {
            census->nuls++;
        } else if ((byte >= ' ' && byte != 127) || strchr("\b\t\033\f", byte)) {
            census->printable++;
        } else {
            census->controls++;
        }
        census->last = bytes[i];
    }
}

static struct census hash_as_it_is(uv_file file, struct hash *hash) {
    struct census census = {0};
    char piece[PIECE_SIZE];
    int count = 0;
    for (int64_t at = 0; (count = descriptor_read(file, piece, sizeof piece, at)) > 0;
         at += count) {
        hash_add(hash, piece, (size_t)count);
        count_bytes(&census, piece, (size_t)count);
    }
    return census;
}

static void hash_with_lf(uv_file file, struct hash *hash) {
    char piece[PIECE_SIZE];
    int count = 0;
    for (int64_t at = 0; (count = descriptor_read(file, piece, sizeof piece, at)) > 0;
         at += count) {
        // What follows a CR at the end shows only in the next piece.
        count -= count > 1 && piece[count - 1] == '\r';
        size_t kept = 0;
        for (int i = 0; i < count; i++) {
            if (piece[i] != '\r' || i + 1 == count || piece[i + 1] != '\n') {
                piece[kept++] = piece[i];
            }
        }
        hash_add(hash, piece, kept);
    }
}

static bool hash_link(const char *path, size_t id_size, struct working_ids *ids) {
    uv_fs_t request;
    bool is_link = uv_fs_readlink(NULL, &request, path, NULL) == 0;
    if (is_link) {
        struct hash hash = hash_start(id_size, strlen(request.ptr));
        hash_add(&hash, request.ptr, strlen(request.ptr));
        hash_end(&hash, ids->as_it_is);
    }
    uv_fs_req_cleanup(&request);
    return is_link;
}

uint32_t working_file_mode(const char *path, uv_stat_t *info) {
    if (version_lstat(path, info) != 0) {
        return 0;
    }
    if (version_is_link(info)) {
        return MODE_LINK;
    }
    if ((info->st_mode & S_IFMT) != S_IFREG) {
        return 0;
    }
    return MODE_FILE | (info->st_mode & 0100 ? 0755 : 0644);
}

bool working_file_hash(const char *path, size_t id_size, struct working_ids *ids) {
    *ids = (struct working_ids){0};
    if (hash_link(path, id_size, ids)) {
        return true;
    }
    uv_stat_t info;
    uv_file file = regular_open(path, &info);
    if (file < 0) {
        return false;
    }
    struct hash hash = hash_start(id_size, info.st_size);
    struct census census = hash_as_it_is(file, &hash);
    hash_end(&hash, ids->as_it_is);
    ids->binary = census.nuls > 0 || census.returns > census.pairs ||
                  census.controls > census.printable / 128;
    if (census.pairs > 0) {
        hash = hash_start(id_size, info.st_size - census.pairs);
        hash_with_lf(file, &hash);
        hash_end(&hash, ids->with_lf);
    }
    descriptor_close(file);
    return true;
}
