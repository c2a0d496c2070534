// Lua values as JSON: compact, with sorted keys, and always valid UTF-8.
#include <lauxlib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "json_escape.h"
#include "text_order.h"
#include "utf8.h"

enum {
    MAX_DEPTH = 2000, // Twice what cjson reads, so that whatever was decoded can be written.
    SLOTS_PER_LEVEL = 5,
    FEW_MEMBERS = 8,
    FIRST_CAPACITY = 1024,
    NUMBER_SIZE = 32,
    FEWEST_DIGITS = 15,
    EXACT_DIGITS = 17
};

// Places on the Lua stack.
enum {
    VALUE = 1,
    STORAGE
};

// Two of them have a metatable to mark them, which is the upvalue of that number.
enum shape {
    LIST,
    OBJECT,
    COLUMNS
};

struct members {
    const struct text_key *keys;
    size_t count;
};

// A luaL_Buffer must stay on top of the stack, which a walk through tables needs for itself.
struct writer {
    lua_State *L;
    char *bytes; // Once they outgrow the first capacity, they are the userdata at STORAGE.
    size_t size, capacity;
};

static void grow(struct writer *writer, size_t more) {
    writer->capacity = 2 * (writer->size + more);
    char *larger = lua_newuserdatauv(writer->L, writer->capacity, 0);
    writer->bytes = memcpy(larger, writer->bytes, writer->size);
    lua_replace(writer->L, STORAGE);
}

static inline void put(struct writer *writer, const void *data, size_t size) {
    if (size > writer->capacity - writer->size) {
        grow(writer, size);
    }
    memcpy(writer->bytes + writer->size, data, size);
    writer->size += size;
}

static void put_text(struct writer *writer, const char *text) {
    put(writer, text, strlen(text));
}

static void put_string(struct writer *writer, const char *string, size_t size) {
    const unsigned char *at = (const unsigned char *)string, *end = at + size, *copied = at;
    char scratch[JSON_ESCAPE_SIZE];
    put(writer, "\"", 1);
    while (at < end) {
        size_t length = utf8_sequence_length(at, (size_t)(end - at));
        const char *substitute = length ? json_escape(at, length, scratch) : UTF8_REPLACEMENT;
        const unsigned char *next = at + (length ? length : 1);
        if (substitute) {
            put(writer, copied, (size_t)(at - copied));
            put_text(writer, substitute);
            copied = next;
        }
        at = next;
    }
    put(writer, copied, (size_t)(end - copied));
    put(writer, "\"", 1);
}

static void put_number(struct writer *writer, int index) {
    char digits[NUMBER_SIZE] = "null";
    int is_whole = 0;
    lua_Integer whole = lua_tointegerx(writer->L, index, &is_whole);
    double number = lua_tonumber(writer->L, index);
    if (is_whole) {
        (void)snprintf(digits, sizeof digits, LUA_INTEGER_FMT, (LUAI_UACINT)whole);
    } else if (isfinite(number)) {
        for (int precision = FEWEST_DIGITS; precision <= EXACT_DIGITS; precision++) {
            (void)snprintf(digits, sizeof digits, "%.*g", precision, number);
            if (strtod(digits, NULL) == number) {
                break;
            }
        }
    }
    put_text(writer, digits);
}

static void put_value(struct writer *writer, int index, int depth);

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH
static void put_list(struct writer *writer, int index, int depth) {
    lua_State *L = writer->L;
    put(writer, "[", 1);
    for (lua_Integer item = 1; lua_rawgeti(L, index, item) != LUA_TNIL; item++) {
        if (item > 1) {
            put(writer, ",", 1);
        }
        put_value(writer, lua_gettop(L), depth);
        lua_pop(L, 1);
    }
    put(writer, "]", 1);
}

// Pushes each member's key, as a string, and its value. Returns the keys in order, in `few` if they
// fit.
static struct members push_members(lua_State *L, int index, struct text_key few[FEW_MEMBERS]) {
    int first = lua_gettop(L) + 1;
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, index); count++) {
        luaL_checkstack(L, SLOTS_PER_LEVEL, "a table has too many members for JSON");
        lua_pushvalue(L, -2);
        if (!lua_tostring(L, -3)) {
            luaL_error(L, "a %s cannot be a key in JSON", luaL_typename(L, -3));
        }
    }
    struct text_key *keys =
        count <= FEW_MEMBERS ? few : lua_newuserdatauv(L, count * sizeof *keys, 0);
    for (size_t i = 0; i < count; i++) {
        keys[i].place = first + 2 * (int)i;
        keys[i].text = lua_tolstring(L, keys[i].place, &keys[i].size);
    }
    text_order(keys, count);
    return (struct members){keys, count};
}

// Returns where the member's value is on the stack.
static int put_key(struct writer *writer, struct members members, size_t i) {
    if (i > 0) {
        put(writer, ",", 1);
    }
    put_string(writer, members.keys[i].text, members.keys[i].size);
    put(writer, ":", 1);
    return members.keys[i].place + 1;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH
static void put_object(struct writer *writer, int index, int depth) {
    struct text_key few[FEW_MEMBERS];
    struct members members = push_members(writer->L, index, few);
    put(writer, "{", 1);
    for (size_t i = 0; i < members.count; i++) {
        put_value(writer, put_key(writer, members, i), depth);
    }
    put(writer, "}", 1);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH
static void put_rows(struct writer *writer, int index, int depth) {
    lua_State *L = writer->L;
    struct text_key few[FEW_MEMBERS];
    struct members columns = push_members(L, index, few);
    lua_Integer rows = 0;
    for (size_t i = 0; i < columns.count; i++) {
        if (!lua_istable(L, columns.keys[i].place + 1)) {
            luaL_error(L, "the column %s is not a list", columns.keys[i].text);
        }
        rows = (lua_Integer)lua_rawlen(L, columns.keys[i].place + 1);
    }
    int cell = lua_gettop(L) + 1;
    put(writer, "[", 1);
    for (lua_Integer row = 1; row <= rows; row++) {
        put_text(writer, row > 1 ? ",{" : "{");
        for (size_t i = 0; i < columns.count; i++) {
            lua_rawgeti(L, put_key(writer, columns, i), row);
            put_value(writer, cell, depth);
            lua_pop(L, 1);
        }
        put(writer, "}", 1);
    }
    put(writer, "]", 1);
}

// Leaves what it has looked at on the stack.
static enum shape shape_of(lua_State *L, int index) {
    bool is_marked = lua_getmetatable(L, index);
    if (is_marked && lua_rawequal(L, -1, lua_upvalueindex(OBJECT))) {
        return OBJECT;
    }
    if (is_marked && lua_rawequal(L, -1, lua_upvalueindex(COLUMNS))) {
        return COLUMNS;
    }
    if (lua_rawgeti(L, index, 1) != LUA_TNIL) {
        return LIST;
    }
    lua_pushnil(L);
    return lua_next(L, index) ? OBJECT : LIST;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH
static void put_table(struct writer *writer, int index, int depth) {
    lua_State *L = writer->L;
    if (depth == MAX_DEPTH) {
        luaL_error(L, "a table contains itself or is nested over %d deep", MAX_DEPTH);
    }
    luaL_checkstack(L, SLOTS_PER_LEVEL, NULL);
    int top = lua_gettop(L);
    enum shape shape = shape_of(L, index);
    lua_settop(L, top);
    if (shape == LIST) {
        put_list(writer, index, depth + 1);
    } else if (shape == COLUMNS) {
        put_rows(writer, index, depth + 1);
    } else {
        put_object(writer, index, depth + 1);
    }
    lua_settop(L, top);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH
static void put_value(struct writer *writer, int index, int depth) {
    lua_State *L = writer->L;
    size_t size = 0;
    const char *string = NULL;
    switch (lua_type(L, index)) {
    case LUA_TSTRING:
        string = lua_tolstring(L, index, &size);
        put_string(writer, string, size);
        break;
    case LUA_TNUMBER:
        put_number(writer, index);
        break;
    case LUA_TBOOLEAN:
        put_text(writer, lua_toboolean(L, index) ? "true" : "false");
        break;
    case LUA_TNIL:
    case LUA_TLIGHTUSERDATA: // cjson's null
        put_text(writer, "null");
        break;
    case LUA_TTABLE:
        put_table(writer, index, depth);
        break;
    default:
        luaL_error(L, "a %s cannot be written as JSON", luaL_typename(L, index));
    }
}

static int json_encode(lua_State *L) {
    char first_bytes[FIRST_CAPACITY];
    struct writer writer = {.L = L, .bytes = first_bytes, .capacity = sizeof first_bytes};
    lua_settop(L, STORAGE);
    put_value(&writer, VALUE, 0);
    lua_pushlstring(L, writer.bytes, writer.size);
    return 1;
}

int luaopen_core_json(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "OBJECT");
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, "COLUMNS");
    lua_pushcclosure(L, json_encode, 2);
    lua_setfield(L, -2, "encode");
    return 1;
}
