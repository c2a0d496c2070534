// An FTS5 tokenizer for text that mixes English, source code and Chinese.
//
// - Words are folded and stemmed by SQLite's own `porter unicode61`.
// - The parts of a camelCase word are indexed beside the whole word.
// - Each Han, kana, Hangul or emoji character is a token, so that a word of any length is a phrase.
#pragma once

#include <sqlite3.h>

// Makes `tokenize = mixed` available on the connection. Returns an SQLite result code.
int tokenizer_register(sqlite3 *db);
