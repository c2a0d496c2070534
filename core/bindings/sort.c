// Sorts many strings several times as fast as table.sort can.
#include <lauxlib.h>

#include "text_order.h"

enum {
    FEW_KEYS = 16,
    MAX_BYTES_DEALT = 128, // Bounds the stack.
    PILES = 257            // One for the texts that have ended, and one for each byte.
};

static int pile_of(const struct text_key *key, size_t offset) {
    return offset < key->size ? 1 + (unsigned char)key->text[offset] : 0;
}

// Deals keys that agree before `offset` into piles by their next byte. Paths begin alike, which
// comparisons would go through again and again.
// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_BYTES_DEALT
static void deal(struct text_key *keys, struct text_key *spare, int count, size_t offset) {
    if (count <= FEW_KEYS || offset == MAX_BYTES_DEALT) {
        text_order(keys, (size_t)count);
        return;
    }
    int ends[PILES + 1] = {0}; // Each pile's start, until it has been dealt.
    for (int i = 0; i < count; i++) {
        ends[pile_of(&keys[i], offset) + 1]++;
    }
    for (int pile = 1; pile < PILES; pile++) {
        ends[pile] += ends[pile - 1];
    }
    for (int i = 0; i < count; i++) {
        spare[ends[pile_of(&keys[i], offset)]++] = keys[i];
    }
    memcpy(keys, spare, (size_t)count * sizeof *keys);
    for (int pile = 1; pile < PILES; pile++) {
        if (ends[pile] - ends[pile - 1] > 1) {
            deal(keys + ends[pile - 1], spare, ends[pile] - ends[pile - 1], offset + 1);
        }
    }
}

static int sort_keys(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    lua_newtable(L);
    int count = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_rawseti(L, 2, ++count)) {
        luaL_argcheck(L, lua_type(L, -2) == LUA_TSTRING, 1, "must have only strings as keys");
        lua_copy(L, -2, -1);
    }
    struct text_key *keys = lua_newuserdatauv(L, 2 * (size_t)count * sizeof *keys, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 2, i + 1);
        keys[i].place = i + 1;
        keys[i].text = lua_tolstring(L, -1, &keys[i].size);
        lua_pop(L, 1);
    }
    deal(keys, keys + count, count, 0);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 2, keys[i].place);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

int luaopen_core_sort(lua_State *L) {
    static const luaL_Reg functions[] = {{"keys", sort_keys}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
