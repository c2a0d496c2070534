#include "git/tracked.h"

#include <limits.h>
#include <stdio.h>

#include "alloc.h"
#include "git/lookup.h"
#include "stat/version.h"
#include "table_key.h"

enum {
    // An entry starts with stat data, an object id and flags.
    STAT_SIZE = 40,
    FLAGS_SIZE = 2,
    EXTENDED_FLAG = 0x40, // In the first byte of the flags: two more bytes follow.
};

// Keys are only listed while the index is read. Putting them into the table all at once lets the
// cache misses overlap, and the table never has to grow.
struct key_list {
    uint64_t *keys;
    size_t count, capacity;
    bool damaged;
};

struct reader {
    FILE *file;
    size_t id_size;
    uint32_t version;
    char *suffix; // getdelim's buffer.
    size_t suffix_capacity;
    char path[PATH_MAX]; // Of the entry before.
    size_t length;
};

static uint64_t *slot(const struct tracked *tracked, uint64_t key) {
    size_t index = key & (tracked->capacity - 1);
    while (tracked->keys[index] && tracked->keys[index] != key) {
        index = (index + 1) & (tracked->capacity - 1);
    }
    return &tracked->keys[index];
}

static void add_key(struct key_list *list, uint64_t key) {
    list->keys = alloc_grow(list->keys, &list->capacity, list->count + 1, sizeof key);
    list->keys[list->count++] = key;
}

static struct tracked to_table(struct key_list list) {
    struct tracked table = {.count = list.count, .capacity = 1, .damaged = list.damaged};
    while (table.capacity < 2 * list.count) {
        table.capacity *= 2;
    }
    table.keys = alloc_zeroed(table.capacity * sizeof *table.keys);
    for (size_t i = 0; i < list.count; i++) {
        *slot(&table, list.keys[i]) = list.keys[i];
    }
    free(list.keys);
    return table;
}

// Directories that end within the first `known` bytes came with the path before.
static void add_path(struct key_list *list, const char *path, size_t known) {
    size_t end = known;
    do {
        end += strcspn(path + end, "/");
        add_key(list, table_key(0, path, end));
    } while (path[end++]);
}

static bool read_bytes(struct reader *reader, void *bytes, size_t count) {
    return fread(bytes, 1, count, reader->file) == count;
}

static uint32_t big_endian(const unsigned char *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// Version 4 starts a name with how many bytes to drop from the end of the one before.
static size_t read_dropped_count(struct reader *reader) {
    int byte = getc(reader->file);
    size_t count = byte & 0x7f;
    while (byte >= 0x80 && count < PATH_MAX) {
        byte = getc(reader->file);
        count = (count + 1) << 7 | (byte & 0x7f);
    }
    return count;
}

static bool read_entry(struct reader *reader, struct key_list *list) {
    unsigned char head[STAT_SIZE + SHA256_SIZE + FLAGS_SIZE];
    size_t head_size = STAT_SIZE + reader->id_size + FLAGS_SIZE;
    if (!read_bytes(reader, head, head_size)) {
        return false;
    }
    size_t extra = head[head_size - FLAGS_SIZE] & EXTENDED_FLAG ? 2 : 0;
    if (!read_bytes(reader, head, extra)) {
        return false;
    }
    size_t dropped = reader->version == 4 ? read_dropped_count(reader) : reader->length;
    ssize_t size = getdelim(&reader->suffix, &reader->suffix_capacity, '\0', reader->file);
    size_t kept = reader->length - dropped;
    if (size <= 0 || feof(reader->file) || dropped > reader->length ||
        kept + (size_t)size > sizeof reader->path) {
        return false;
    }
    size_t known = kept;
    while (reader->path[known] && reader->path[known] == reader->suffix[known - kept]) {
        known++;
    }
    memcpy(reader->path + kept, reader->suffix, (size_t)size);
    reader->length = kept + (size_t)size - 1;
    add_path(list, reader->path, known);
    size_t padding = (8 - (head_size + extra + (size_t)size) % 8) % 8;
    return reader->version == 4 || read_bytes(reader, head, padding);
}

static bool read_entries(struct reader *reader, struct key_list *list) {
    unsigned char header[12];
    if (!read_bytes(reader, header, sizeof header) || memcmp(header, "DIRC", 4) != 0) {
        return false;
    }
    reader->version = big_endian(header + 4);
    bool intact = reader->version >= 2 && reader->version <= 4;
    for (uint32_t left = big_endian(header + 8); intact && left > 0; left--) {
        intact = read_entry(reader, list);
    }
    return intact;
}

// A split index keeps most entries in a shared file, which its "link" extension names.
static bool find_shared_file(struct reader *reader, const char *index_file, char shared[PATH_MAX]) {
    unsigned char head[8];
    while (read_bytes(reader, head, sizeof head) && memcmp(head, "link", 4) != 0) {
        fseek(reader->file, big_endian(head + 4), SEEK_CUR);
    }
    unsigned char id[SHA256_SIZE];
    char hex[ID_TEXT_SIZE];
    if (!read_bytes(reader, id, reader->id_size)) {
        return false;
    }
    id_to_text(id, reader->id_size, hex);
    int folder_length = (int)(strrchr(index_file, '/') - index_file);
    snprintf(shared, PATH_MAX, "%.*s/sharedindex.%s", folder_length, index_file, hex);
    return true;
}

// Returns whether there is a shared file to read too, if asked for one.
static bool add_index(struct key_list *list, const char *index_file, size_t id_size, char *shared) {
    uv_stat_t info;
    int descriptor = version_open(index_file, &info);
    if (descriptor < 0) {
        list->damaged = descriptor != UV_ENOENT;
        return false;
    }
    struct reader reader = {.file = alloc_checked(fdopen(descriptor, "rb")), .id_size = id_size};
    flockfile(reader.file); // Once, so that each small read need not take the lock.
    list->damaged = !read_entries(&reader, list);
    funlockfile(reader.file);
    bool split = shared && !list->damaged && find_shared_file(&reader, index_file, shared);
    free(reader.suffix);
    fclose(reader.file);
    return split;
}

struct tracked tracked_load(const char *index_file, size_t id_size) {
    if (id_size == 0) {
        return (struct tracked){.damaged = true};
    }
    struct key_list list = {0};
    char shared[PATH_MAX];
    // A path removed since the split still counts as tracked, which errs towards watching it.
    if (add_index(&list, index_file, id_size, shared)) {
        add_index(&list, shared, id_size, NULL);
    }
    return to_table(list);
}

bool tracked_has(const struct tracked *tracked, const char *path) {
    return tracked->keys && *slot(tracked, table_key(0, path, strlen(path))) != 0;
}

void tracked_free(struct tracked *tracked) {
    free(tracked->keys);
    *tracked = (struct tracked){0};
}
