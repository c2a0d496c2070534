#include "search/tokenizer.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "alloc.h"
#include "utf8.h"

typedef int (*EmitToken)(void *context, int flags, const char *token, int size, int start, int end);

struct Fts5Tokenizer {
    fts5_tokenizer stemmer;
    Fts5Tokenizer *words;
    Fts5Tokenizer *parts; // a second instance, since it runs inside a callback of the first
};

// One call of `tokenize`.
struct pass {
    Fts5Tokenizer *self;
    int purpose;
    const char *text;
    void *context;
    EmitToken emit;
    int run_start;     // of the stretch that the stemmer is reading
    int character_end; // of the last token, if that was a single character; else -1
    int word_start, word_end;
};

// Keeps a phrase from matching across punctuation. No text can produce this token.
static const char GAP[] = "|";

static bool stands_alone(const unsigned char *bytes, size_t length) {
    static const uint32_t RANGES[][2] = {
        {0x4E00, 0x9FFF}, {0x3400, 0x4DBF}, {0xF900, 0xFAFF}, {0x20000, 0x323AF}, {0x3005, 0x3007},
        {0x3041, 0x30FF}, {0xAC00, 0xD7A3}, {0x2600, 0x27BF}, {0x1F000, 0x1FAFF},
    };
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        code = (code << 6) | (bytes[i] & 0x3FU);
    }
    for (size_t i = 0; i < sizeof RANGES / sizeof *RANGES; i++) {
        if (code >= RANGES[i][0] && code <= RANGES[i][1]) {
            return true;
        }
    }
    return false;
}

static bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

static bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

// As at the U of getUser, the S of HTTPServer and the 1 of v1.2.
static bool starts_part(const struct pass *pass, int at) {
    const char *text = pass->text;
    if (text[at] >= '0' && text[at] <= '9') {
        return at == pass->word_start + 1 && (text[at - 1] == 'v' || text[at - 1] == 'V');
    }
    return is_upper(text[at]) &&
           (!is_upper(text[at - 1]) || (at + 2 < pass->word_end && is_lower(text[at + 1])));
}

static int on_part(void *data, int flags, const char *token, int size, int start, int end) {
    (void)start, (void)end;
    struct pass *pass = data;
    return pass->emit(pass->context, flags | FTS5_TOKEN_COLOCATED, token, size, pass->word_start,
                      pass->word_end);
}

static int emit_parts(struct pass *pass) {
    int from = pass->word_start;
    int end = pass->word_end;
    int result = SQLITE_OK;
    for (int at = from + 1; at <= end && result == SQLITE_OK; at++) {
        if (at == end ? from > pass->word_start : starts_part(pass, at)) {
            result = pass->self->stemmer.xTokenize(pass->self->parts, pass, pass->purpose,
                                                   pass->text + from, at - from, on_part);
            from = at;
        }
    }
    return result;
}

static int on_word(void *data, int flags, const char *token, int size, int start, int end) {
    struct pass *pass = data;
    pass->character_end = -1;
    pass->word_start = pass->run_start + start;
    pass->word_end = pass->run_start + end;
    int result = pass->emit(pass->context, flags, token, size, pass->word_start, pass->word_end);
    // A query stays whole: getUser must not match every "get".
    return result == SQLITE_OK && pass->purpose == FTS5_TOKENIZE_DOCUMENT ? emit_parts(pass)
                                                                          : result;
}

static int emit_words(struct pass *pass, int end) {
    if (end == pass->run_start) {
        return SQLITE_OK;
    }
    return pass->self->stemmer.xTokenize(pass->self->words, pass, pass->purpose,
                                         pass->text + pass->run_start, end - pass->run_start,
                                         on_word);
}

static int emit_character(struct pass *pass, int start, int end) {
    int result = emit_words(pass, start);
    int previous = pass->character_end;
    bool apart = previous >= 0 && previous != start;
    bool wrapped = apart && start == previous + 1 && pass->text[previous] == '\n';
    if (result == SQLITE_OK && apart && !wrapped) {
        result = pass->emit(pass->context, 0, GAP, sizeof GAP - 1, previous, start);
    }
    pass->run_start = pass->character_end = end;
    return result == SQLITE_OK
               ? pass->emit(pass->context, 0, pass->text + start, end - start, start, end)
               : result;
}

static int tokenize(Fts5Tokenizer *self, void *context, int purpose, const char *text, int size,
                    EmitToken emit) {
    struct pass pass = {self, purpose, text, context, emit, .character_end = -1};
    const unsigned char *bytes = (const unsigned char *)text;
    int result = SQLITE_OK;
    for (int at = 0; at < size && result == SQLITE_OK; at++) {
        size_t length =
            bytes[at] < 0xE2 ? 0 : utf8_sequence_length(bytes + at, (size_t)(size - at));
        if (length > 0 && stands_alone(bytes + at, length)) {
            result = emit_character(&pass, at, at + (int)length);
        }
    }
    result = result == SQLITE_OK ? emit_words(&pass, size) : result;
    return result == SQLITE_DONE ? SQLITE_OK : result;
}

static void destroy(Fts5Tokenizer *self) {
    self->stemmer.xDelete(self->words);
    self->stemmer.xDelete(self->parts);
    free(self);
}

static int create(void *data, const char **arguments, int count, Fts5Tokenizer **created) {
    (void)arguments, (void)count;
    const char *base[] = {"unicode61", "remove_diacritics", "2"};
    fts5_api *api = data;
    void *stemmer_data = NULL;
    fts5_tokenizer stemmer;
    int result = api->xFindTokenizer(api, "porter", &stemmer_data, &stemmer);
    if (result != SQLITE_OK) {
        return result;
    }
    Fts5Tokenizer *self = alloc_zeroed(sizeof *self);
    self->stemmer = stemmer;
    result = stemmer.xCreate(stemmer_data, base, 3, &self->words);
    if (result == SQLITE_OK) {
        result = stemmer.xCreate(stemmer_data, base, 3, &self->parts);
    }
    if (result != SQLITE_OK) {
        destroy(self);
        self = NULL;
    }
    *created = self;
    return result;
}

int tokenizer_register(sqlite3 *db) {
    fts5_api *api = NULL;
    sqlite3_stmt *statement = NULL;
    int result = sqlite3_prepare_v2(db, "SELECT fts5(?)", -1, &statement, NULL);
    if (result != SQLITE_OK) {
        return result;
    }
    sqlite3_bind_pointer(statement, 1, (void *)&api, "fts5_api_ptr", NULL);
    sqlite3_step(statement);
    result = sqlite3_finalize(statement);
    fts5_tokenizer mixed = {create, destroy, tokenize};
    return api ? api->xCreateTokenizer(api, "mixed", api, &mixed, NULL) : result;
}
