#include "git/index.h"

#include "alloc.h"
#include "git/ewah.h"
#include "git/lookup.h"
#include "os/path.h"
#include "stat/buffered.h"

enum {
    // An entry starts with stat data, an object id and flags.
    STAT_SIZE = 40,
    FLAGS_SIZE = 2,
    TYPE_AT = 26, // The upper half of this byte of the mode.
    LINK_TYPE = 0xA,
    // In the first byte of the flags.
    EXTENDED_FLAG = 0x40, // Two more bytes follow.
    STAGE_BITS = 0x30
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
    unsigned char head[STAT_SIZE + SHA256_SIZE + FLAGS_SIZE];
    size_t head_size = STAT_SIZE + reader->id_size + FLAGS_SIZE;
    if (!read_bytes(reader, head, head_size)) {
        return false;
    }
    unsigned flags = head[head_size - FLAGS_SIZE];
    size_t extra = flags & EXTENDED_FLAG ? 2 : 0;
    if (!read_bytes(reader, head, extra)) {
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
    reader->entry.unmerged = flags & STAGE_BITS;
    reader->entry.link = head[TYPE_AT] >> 4 == LINK_TYPE;
    size_t padding = (8 - (head_size + extra + size) % 8) % 8;
    return reader->version == 4 || read_bytes(reader, head, padding);
}

// `removed` has a bit for each entry.
static bool visit_entries(struct reader *reader, struct ewah removed) {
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
        // One with no name only gives new stat data to an entry of the shared file.
        if (!ewah_next_bit(&removed) && reader->length > 0) {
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
// the entries there that have been removed since.
static bool visit_shared_entries(struct reader *own, const char *index_file) {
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
    struct ewah removed = link_size > own->id_size ? ewah_open(&own->file) : (struct ewah){0};
    bool intact = visit_entries(&shared, removed);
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
    bool intact = visit_entries(&reader, (struct ewah){0}) && visit_shared_entries(&reader, file);
    buffered_close(&reader.file);
    return intact;
}
