#include "git/reftable.h"

#include <zlib.h>

#include "alloc.h"
#include "descriptor.h"
#include "os/file.h"
#include "stat/regular.h"

enum {
    HEADER_SIZE = 24, // Version 2 adds the name of its hash.
    HASH_NAME_SIZE = 4,
    FOOTER_EXTRA = 44, // The footer repeats the header, then gives five positions and a checksum.
    LOG_POSITION_AT = 24, // Among those positions.
    BLOCK_HEAD_SIZE = 4,  // Its type and its length.
    LONGEST_KEY = 8192,
    LARGEST_LIST = 1 << 20,
    ATTEMPTS = 3 // Git may compact the tables between our reading their list and opening them.
};

enum ref_type {
    REF_DELETED,
    REF_ID,
    REF_PEELED_TAG,
    REF_SYMBOLIC
};

// Reading past the end sets `broken` and gives zeros, so that callers need check only once.
struct cursor {
    const unsigned char *at, *end;
    bool broken;
};

struct table {
    const unsigned char *bytes;
    size_t footer; // Where it starts.
    size_t header_size, block_size, id_size;
};

struct record {
    char key[LONGEST_KEY]; // Each starts with some of the one before.
    size_t length;
    unsigned type;
};

struct query {
    const char *name;
    struct ref *ref; // NULL when the log is wanted.
    size_t entries_left;
    reflog_visitor *visit;
    void *context;
    bool answered; // Older tables have nothing to add.
};

static const unsigned char *take(struct cursor *cursor, uint64_t count) {
    if (cursor->broken || count > (uint64_t)(cursor->end - cursor->at)) {
        cursor->broken = true;
        return NULL;
    }
    cursor->at += count;
    return cursor->at - count;
}

static uint64_t take_varint(struct cursor *cursor) {
    uint64_t number = 0;
    for (const unsigned char *byte = take(cursor, 1); byte; byte = take(cursor, 1)) {
        number |= *byte & 0x7f;
        if (*byte < 0x80) {
            return number;
        }
        number = (number + 1) << 7;
    }
    return 0;
}

static void skip_string(struct cursor *cursor) {
    take(cursor, take_varint(cursor));
}

// Returns whether there was another record.
static bool take_key(struct cursor *cursor, struct record *record) {
    if (cursor->at == cursor->end) {
        return false;
    }
    uint64_t kept = take_varint(cursor);
    uint64_t length_and_type = take_varint(cursor);
    uint64_t added = length_and_type >> 3;
    const unsigned char *suffix = take(cursor, added);
    if (!suffix || kept > record->length || kept + added >= sizeof record->key) {
        cursor->broken = true;
        return false;
    }
    memcpy(record->key + kept, suffix, added);
    record->length = kept + added;
    record->key[record->length] = '\0';
    record->type = length_and_type & 7;
    return true;
}

// A block's records are followed by three-byte offsets of some of them, and by their count.
static struct cursor records_in(const unsigned char *body, size_t size) {
    size_t trailer = size < 2 ? SIZE_MAX : 2 + 3 * big_endian(body + size - 2, 2);
    if (trailer > size) {
        return (struct cursor){body, body, true};
    }
    return (struct cursor){body, body + size - trailer, false};
}

static void take_ref(const struct table *table, struct cursor *cursor, unsigned type,
                     struct ref *ref) {
    take_varint(cursor); // When it was updated.
    uint64_t size = type == REF_SYMBOLIC ? take_varint(cursor) : type * table->id_size;
    const unsigned char *value = take(cursor, size);
    if (!value || !ref || type == REF_DELETED) {
        return;
    }
    if (type < REF_SYMBOLIC) {
        id_to_text(value, table->id_size, ref->id);
    } else if (type == REF_SYMBOLIC && size < sizeof ref->target) {
        memcpy(ref->target, value, size);
    } else {
        cursor->broken = true;
    }
}

static void take_log_entry(const struct table *table, struct cursor *cursor, struct query *query) {
    const unsigned char *ids = take(cursor, 2 * table->id_size);
    skip_string(cursor); // Name,
    skip_string(cursor); // email address,
    take_varint(cursor); // time,
    take(cursor, 2);     // zone
    skip_string(cursor); // and message.
    if (ids && query) {
        char old_id[ID_TEXT_SIZE];
        char new_id[ID_TEXT_SIZE];
        id_to_text(ids, table->id_size, old_id);
        id_to_text(ids + table->id_size, table->id_size, new_id);
        query->visit(query->context, old_id, new_id);
        query->answered = --query->entries_left == 0;
    }
}

// Records are sorted, so the search of a table ends, as LOOKUP_FOUND, at the first that is past
// the name. LOOKUP_ABSENT means that it goes on in the next block.
static enum lookup search_block(const struct table *table, struct cursor cursor,
                                struct query *query) {
    struct record record;
    record.length = 0;
    while (!query->answered && take_key(&cursor, &record)) {
        int order = strcmp(record.key, query->name);
        if (order > 0) {
            return LOOKUP_FOUND;
        }
        if (query->ref) {
            query->answered = order == 0;
            take_ref(table, &cursor, record.type, order == 0 ? query->ref : NULL);
        } else if (record.type != 0) {
            take_log_entry(table, &cursor, order == 0 ? query : NULL);
        }
    }
    if (cursor.broken) {
        return LOOKUP_FAILED;
    }
    return query->answered ? LOOKUP_FOUND : LOOKUP_ABSENT;
}

// `*start` is where the block starts, and then where the next one does.
static enum lookup search_ref_block(const struct table *table, size_t *start, size_t body,
                                    size_t size, struct query *query) {
    if (size > table->footer - body) {
        return LOOKUP_FAILED;
    }
    size_t end = body + size;
    bool padded = table->bytes[end] == 0 && *start + table->block_size > end;
    *start = padded ? *start + table->block_size : end;
    return search_block(table, records_in(table->bytes + body, size), query);
}

static enum lookup search_log_block(const struct table *table, size_t *start, size_t body,
                                    size_t size, struct query *query) {
    unsigned char *inflated = alloc_zeroed(size + 1);
    uLongf inflated_size = size;
    uLong consumed = table->footer - body;
    enum lookup result = LOOKUP_FAILED;
    if (uncompress2(inflated, &inflated_size, table->bytes + body, &consumed) == Z_OK) {
        *start = body + consumed;
        result = search_block(table, records_in(inflated, inflated_size), query);
    }
    free(inflated);
    return result;
}

// The first block starts at 0, and so counts the file's header as its own.
static bool search_blocks(const struct table *table, struct query *query) {
    const unsigned char *positions = table->bytes + table->footer + table->header_size;
    size_t start = query->ref ? 0 : big_endian(positions + LOG_POSITION_AT, 8);
    enum lookup result = LOOKUP_ABSENT;
    while (result == LOOKUP_ABSENT && start < table->footer) {
        size_t head = start ? start : table->header_size;
        size_t body = head + BLOCK_HEAD_SIZE;
        if (body > table->footer || table->bytes[head] != (query->ref ? 'r' : 'g')) {
            break;
        }
        size_t end = start + big_endian(table->bytes + head + 1, 3);
        if (end < body) {
            return false;
        }
        result = query->ref ? search_ref_block(table, &start, body, end - body, query)
                            : search_log_block(table, &start, body, end - body, query);
    }
    return result != LOOKUP_FAILED;
}

static bool search_table(const unsigned char *bytes, size_t size, struct query *query) {
    if (size < HEADER_SIZE || memcmp(bytes, "REFT", 4) != 0 || (bytes[4] != 1 && bytes[4] != 2)) {
        return false;
    }
    size_t header_size = HEADER_SIZE + (bytes[4] == 2 ? HASH_NAME_SIZE : 0);
    if (size < 2 * header_size + FOOTER_EXTRA) {
        return false;
    }
    bool is_sha256 = bytes[4] == 2 && memcmp(bytes + HEADER_SIZE, "s256", HASH_NAME_SIZE) == 0;
    struct table table = {
        .bytes = bytes,
        .footer = size - header_size - FOOTER_EXTRA,
        .header_size = header_size,
        .block_size = big_endian(bytes + 5, 3),
        .id_size = is_sha256 ? SHA256_SIZE : SHA1_SIZE,
    };
    return memcmp(bytes, bytes + table.footer, header_size) == 0 && search_blocks(&table, query);
}

// A table can hold millions of refs, of which the first few are wanted. Git never rewrites one.
static bool search_file(const char *list_file, const char *name, struct query *query) {
    int folder_length = (int)(strrchr(list_file, '/') - list_file);
    char *path = alloc_format("%.*s/%s", folder_length, list_file, name);
    uv_stat_t info;
    int descriptor = regular_open(path, &info);
    free(path);
    if (descriptor < 0) {
        return false;
    }
    const void *bytes = file_map(descriptor, info.st_size);
    descriptor_close(descriptor);
    if (!bytes) {
        return false;
    }
    bool sound = search_table(bytes, info.st_size, query);
    file_unmap(bytes, info.st_size);
    return sound;
}

// The newest table is listed last.
static bool search_stack(const char *list_file, struct query *query) {
    uv_stat_t info;
    char *list = NULL;
    size_t length = 0;
    bool sound = regular_read(list_file, LARGEST_LIST, &info, &list, &length) == 0;
    while (sound && !query->answered && length > 0) {
        size_t start = last_line_start(list, length);
        const char *name = list + start;
        sound = !*name || search_file(list_file, name, query);
        length = start > 0 ? start - 1 : 0;
        list[length] = '\0';
    }
    free(list);
    return sound;
}

enum lookup reftable_read(const char *list_file, const char *name, struct ref *ref) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        *ref = (struct ref){0};
        if (search_stack(list_file, &(struct query){.name = name, .ref = ref})) {
            return ref->id[0] || ref->target[0] ? LOOKUP_FOUND : LOOKUP_ABSENT;
        }
    }
    return LOOKUP_FAILED;
}

enum lookup reftable_read_log(const char *list_file, const char *name, size_t limit,
                              reflog_visitor *visit, void *context) {
    struct query query = {.name = name,
                          .entries_left = limit,
                          .visit = visit,
                          .context = context,
                          .answered = limit == 0};
    return search_stack(list_file, &query) ? LOOKUP_FOUND : LOOKUP_FAILED;
}
