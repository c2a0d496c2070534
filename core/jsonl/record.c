#include "jsonl/record.h"

bool names_have(const Names *names, Span name) {
    if (!name.bytes || name.length >= NAME_SIZE) {
        return false;
    }
    // This runs several times for each line, and most names are told apart by two bytes.
    for (int i = 0; i < names->count; i++) {
        const char *item = names->items[i];
        if (item[name.length] == '\0' && (name.length == 0 || item[0] == name.bytes[0]) &&
            memcmp(item, name.bytes, name.length) == 0) {
            return true;
        }
    }
    return false;
}

Span record_type(const RecordKeys *keys, Span record) {
    Span key;
    Span value;
    while (keys->type.count > 0 && jsonl_next_member(&record, &key, &value)) {
        if (names_have(&keys->type, key)) {
            return jsonl_unquote(&value) ? value : (Span){0};
        }
    }
    return (Span){0};
}

// Both tend to come before a record's data, so this seldom reads more than a few dozen bytes.
void record_type_and_time(const RecordKeys *keys, Span record, Span *type, Span *time) {
    Span key;
    Span value;
    while (!(type->bytes && time->bytes) && jsonl_next_member(&record, &key, &value)) {
        if (names_have(&keys->type, key) && jsonl_unquote(&value)) {
            *type = value;
        } else if (names_have(&keys->time, key)) {
            *time = value;
        }
    }
}
