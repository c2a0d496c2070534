// What the readers of refs, objects and the index have in common.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum lookup {
    LOOKUP_FOUND,
    LOOKUP_ABSENT,
    LOOKUP_FAILED
};

enum {
    SHA1_SIZE = 20,
    SHA256_SIZE = 32,
    ID_TEXT_SIZE = 2 * SHA256_SIZE + 1,
    REF_NAME_SIZE = 1024
};

// One of the two is empty.
struct ref {
    char target[REF_NAME_SIZE]; // The name that a symbolic ref stands for.
    char id[ID_TEXT_SIZE];
};

// The types of a tree's or an index's entries.
enum {
    MODE_TYPE = 0170000,
    MODE_FOLDER = 0040000,
    MODE_FILE = 0100000,
    MODE_LINK = 0120000
};

// An object's content.
struct blob {
    char id[ID_TEXT_SIZE];
    char type[8];  // "blob", "tree", "commit" or "tag".
    char *content; // The caller frees it.
    size_t size;
};

// Is told of one entry of a reflog.
typedef void reflog_visitor(void *context, const char *old_id, const char *new_id);

static inline uint64_t big_endian(const unsigned char *bytes, size_t count) {
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++) {
        number = number << 8 | bytes[i];
    }
    return number;
}

// Where the last line of these bytes starts: after their last newline, or at 0.
static inline size_t last_line_start(const char *text, size_t length) {
    while (length > 0 && text[length - 1] != '\n') {
        length--;
    }
    return length;
}

static inline void id_to_text(const unsigned char *id, size_t size, char text[ID_TEXT_SIZE]) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        text[2 * i] = digits[id[i] >> 4];
        text[2 * i + 1] = digits[id[i] & 15];
    }
    text[2 * size] = '\0';
}
