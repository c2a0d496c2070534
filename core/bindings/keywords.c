// On which lines each of many short words occurs, in one pass and whatever the case of ASCII
// letters.
#include <lauxlib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define KEYWORDS "core.keywords"
enum {
    SHORTEST = 2,
    LONGEST = 31,
    MOST = 1024,
    BUCKETS = 4096
};

struct word {
    uint8_t bytes[LONGEST];
    uint8_t size;
    uint16_t next; // in its bucket, counted from 1; 0 ends the chain
};

struct keywords {
    uint16_t buckets[BUCKETS]; // by a word's first two bytes, counted like `next`
    struct word words[];
};

static uint8_t folded(uint8_t byte) {
    return byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte;
}

// Leaves out the bit that tells the cases apart.
static size_t bucket_of(const uint8_t *bytes) {
    return ((bytes[0] | 0x20U) * 67 + (bytes[1] | 0x20U)) % BUCKETS;
}

static bool begins_with(const uint8_t *text, size_t size, const struct word *word) {
    if (word->size > size) {
        return false;
    }
    // The bucket all but settles the first bytes, so the last one tells most.
    for (size_t at = word->size; at > 0; at--) {
        if (folded(text[at - 1]) != word->bytes[at - 1]) {
            return false;
        }
    }
    return true;
}

static int keywords_new(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1);
    luaL_argcheck(L, count <= MOST, 1, "too many words");
    struct keywords *set = lua_newuserdatauv(L, sizeof *set + count * sizeof(struct word), 0);
    memset(set->buckets, 0, sizeof set->buckets);
    for (size_t index = 0; index < count; index++) {
        size_t size = 0;
        lua_rawgeti(L, 1, (lua_Integer)index + 1);
        const uint8_t *bytes = (const uint8_t *)luaL_checklstring(L, -1, &size);
        luaL_argcheck(L, size >= SHORTEST && size <= LONGEST, 1, "a word has 2 to 31 bytes");
        struct word *word = &set->words[index];
        for (size_t at = 0; at < size; at++) {
            word->bytes[at] = folded(bytes[at]);
        }
        word->size = (uint8_t)size;
        word->next = set->buckets[bucket_of(bytes)];
        set->buckets[bucket_of(bytes)] = (uint16_t)(index + 1);
        lua_pop(L, 1);
    }
    luaL_setmetatable(L, KEYWORDS);
    return 1;
}

// Appends a line's start to the word's list in the table on top of the stack.
static void add_line(lua_State *L, uint16_t number, size_t start) {
    if (lua_rawgeti(L, -1, number) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, number);
    }
    lua_pushinteger(L, (lua_Integer)start);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
}

static int keywords_lines_in(lua_State *L) {
    const struct keywords *set = luaL_checkudata(L, 1, KEYWORDS);
    size_t size = 0;
    const uint8_t *text = (const uint8_t *)luaL_checklstring(L, 2, &size);
    size_t last_line[MOST + 1] = {0}; // by a word's number
    size_t line = 1;
    lua_newtable(L);
    for (size_t at = 0; at + SHORTEST <= size; at++) {
        uint16_t number = set->buckets[bucket_of(text + at)];
        for (; number != 0; number = set->words[number - 1].next) {
            if (begins_with(text + at, size - at, &set->words[number - 1]) &&
                last_line[number] != line) {
                last_line[number] = line;
                add_line(L, number, line);
            }
        }
        if (text[at] == '\n') {
            line = at + 2;
        }
    }
    return 1;
}

int luaopen_core_keywords(lua_State *L) {
    static const luaL_Reg methods[] = {{"lines_in", keywords_lines_in}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"new", keywords_new}, {NULL, NULL}};
    luaL_newmetatable(L, KEYWORDS);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
