#pragma once

#include <stdio.h>

enum {
    JSON_ESCAPE_SIZE = 7
};

// Besides what JSON demands, DEL, the C1 controls and U+2028/9 are escaped: to some readers they
// end a line or start a terminal command. Returns NULL for a character that may stand as it is.
static inline const char *json_escape(const unsigned char *at, size_t length,
                                      char scratch[JSON_ESCAPE_SIZE]) {
    unsigned code = at[0];
    if (code > '"' && code < 0x7F && code != '\\') {
        return NULL;
    }
    switch (code) {
    case '"':
        return "\\\"";
    case '\\':
        return "\\\\";
    case '\n':
        return "\\n";
    case '\r':
        return "\\r";
    case '\t':
        return "\\t";
    default:
        break;
    }
    if (length == 2 && code == 0xC2 && at[1] < 0xA0) {
        code = at[1];
    } else if (length == 3 && code == 0xE2 && at[1] == 0x80 && (at[2] == 0xA8 || at[2] == 0xA9)) {
        code = 0x2000 | (at[2] & 0x3FU);
    } else if (code >= 0x20 && code != 0x7F) {
        return NULL;
    }
    (void)snprintf(scratch, JSON_ESCAPE_SIZE, "\\u%04x", code);
    return scratch;
}
