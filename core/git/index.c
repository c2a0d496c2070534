#include "git/index.h"

#include "alloc.h"
#include "git/ewah.h"
#include "os/path.h"
#include "stat/buffered.h"

enum {
    // An entry starts with stat data, an object id and flags.
    FLAGS_SIZE = 2,
    // In the first byte of the flags.
    EXTENDED_FLAG = 0x40, // Two more bytes follow.
    STAGE_BITS = 0x30,
    // In the first of those two.
    SKIP_FLAG = 0x40,
    INTENT_FLAG = 0x20
};

// What a split index says of the entries in its shared file. The bitmaps have a bit for each.
struct amendments {
    struct ewah removed, replaced;
    struct index_data *replacements;
    size_t count, capacity, used;
};

struct reader {
    size_t id_size;
    index_visitor *visit;
    void *context;

    struct buffered file;
    uint32_t version;
    char suffix[PATH_SIZE];
    char path[PATH_SIZE]; // Of the latest entry.
    size_t length;
    struct index_entry entry;
};

static bool read_bytes(struct reader *reader, void *bytes, size_t count) {
    return buffered_read(&reader->file, bytes, count);
}

// Version 4 starts a name with how many bytes to drop from the end of the one before.
static size_t read_dropped_count(struct reader *reader) {
    unsigned char byte = 0;
    read_bytes(reader, &byte, 1);
    size_t count = byte & 0x7f;
    while (byte >= 0x80 && count < PATH_SIZE && read_bytes(reader, &byte, 1)) {
        count = (count + 1) << 7 | (byte & 0x7f);
    }
    return count;
}

static bool read_entry(struct reader *reader) {
    unsigned char head[INDEX_STAT_SIZE + SHA256_SIZE + FLAGS_SIZE];
    size_t head_size = INDEX_STAT_SIZE + reader->id_size + FLAGS_SIZE;
    if (!read_bytes(reader, head, head_size)) {
        return false;
    }
    unsigned flags = head[head_size - FLAGS_SIZE];
    size_t extra = flags & EXTENDED_FLAG ? 2 : 0;
    unsigned char more_flags[2] = {0};
    if (!read_bytes(reader, more_flags, extra)) {
        return false;
    }
    size_t dropped = reader->version == 4 ? read_dropped_count(reader) : reader->length;
    size_t size = buffered_read_through(&reader->file, '\0', reader->suffix, sizeof reader->suffix);
    size_t kept = reader->length - dropped;
    if (size == 0 || reader->suffix[size - 1] != '\0' || dropped > reader->length ||
        kept + size > sizeof reader->path) {
        return false;
    }
    size_t same = kept;
    while (reader->path[same] && reader->path[same] == reader->suffix[same - kept]) {
        same++;
    }
    memcpy(reader->path + kept, reader->suffix, size);
    reader->length = kept + size - 1;
    if (same < reader->entry.repeated) {
        reader->entry.repeated = same;
    }
    struct index_data *data = &reader->entry.data;
    memcpy(data->stat, head, INDEX_STAT_SIZE);
    memcpy(data->id, head + INDEX_STAT_SIZE, reader->id_size);
    data->stage = (unsigned char)((flags & STAGE_BITS) >> 4);
    data->intended = more_flags[0] & INTENT_FLAG;
    data->skipped = more_flags[0] & SKIP_FLAG;
    size_t padding = (8 - (head_size + extra + size) % 8) % 8;
    return reader->version == 4 || read_bytes(reader, head, padding);
}

static void add_replacement(struct amendments *amendments, const struct index_data *data) {
    amendments->replacements = alloc_grow(amendments->replacements, &amendments->capacity,
                                          amendments->count + 1, sizeof *data);
    amendments->replacements[amendments->count++] = *data;
}

static bool visit_entries(struct reader *reader, struct amendments *amendments) {
    unsigned char header[12];
    if (!read_bytes(reader, header, sizeof header) || memcmp(header, "DIRC", 4) != 0) {
        return false;
    }
    reader->version = (uint32_t)big_endian(header + 4, 4);
    if (reader->version < 2 || reader->version > 4) {
        return false;
    }
    reader->entry.path = reader->path;
    for (uint64_t left = big_endian(header + 8, 4); left > 0; left--) {
        if (!read_entry(reader)) {
            return false;
        }
        if (ewah_next_bit(&amendments->replaced) && amendments->used < amendments->count) {
            reader->entry.data = amendments->replacements[amendments->used++];
        }
        bool removed = ewah_next_bit(&amendments->removed);
        if (reader->length == 0) {
            add_replacement(amendments, &reader->entry.data);
        } else if (!removed) {
            reader->visit(reader->context, &reader->entry);
            reader->entry.repeated = reader->length;
        }
    }
    return true;
}

// Moves into the "link" extension and returns its size, or 0 if there is none.
static uint64_t find_link(struct reader *reader) {
    unsigned char head[8];
    while (read_bytes(reader, head, sizeof head)) {
        uint64_t size = big_endian(head + 4, 4);
        if (memcmp(head, "link", 4) == 0) {
            return size;
        }
        buffered_skip(&reader->file, (uint32_t)size);
    }
    return 0;
}

// A split index keeps most entries in a shared file. Its link holds that file's id, and then marks
// the entries there that have been removed since, and those that its nameless entries replace.
static bool visit_shared_entries(struct reader *own, const char *index_file,
                                 struct amendments *amendments) {
    static const unsigned char no_id[SHA256_SIZE];
    unsigned char id[SHA256_SIZE];
    uint64_t link_size = find_link(own);
    if (link_size == 0) {
        return true;
    }
    if (!read_bytes(own, id, own->id_size)) {
        return false;
    }
    if (memcmp(id, no_id, own->id_size) == 0) {
        return true;
    }
    char name[ID_TEXT_SIZE];
    id_to_text(id, own->id_size, name);
    int folder_length = (int)(strrchr(index_file, '/') - index_file);
    char *file = alloc_format("%.*s/sharedindex.%s", folder_length, index_file, name);
    struct reader shared = {.id_size = own->id_size, .visit = own->visit, .context = own->context};
    int error = buffered_open(&shared.file, file);
    free(file);
    if (error) {
        return false;
    }
    struct buffered second_bitmap;
    if (link_size > own->id_size) {
        amendments->removed = ewah_open(&own->file);
        second_bitmap = own->file;
        buffered_skip(&second_bitmap, ewah_bytes_left(&amendments->removed));
        amendments->replaced = ewah_open(&second_bitmap);
    }
    bool intact = visit_entries(&shared, amendments);
    amendments->replaced = (struct ewah){0};
    buffered_close(&shared.file);
    return intact;
}

bool index_read(const char *file, size_t id_size, index_visitor *visit, void *context) {
    if (id_size == 0) {
        return false;
    }
    struct reader reader = {.id_size = id_size, .visit = visit, .context = context};
    int error = buffered_open(&reader.file, file);
    if (error) {
        return error == UV_ENOENT;
    }
    struct amendments amendments = {0};
    bool intact =
        visit_entries(&reader, &amendments) && visit_shared_entries(&reader, file, &amendments);
    free(amendments.replacements);
    buffered_close(&reader.file);
    return intact;
}
