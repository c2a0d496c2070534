// Plain Lua data as bytes, for another thread or process of this same program. A value is a tag,
// then a number's bytes, a string's size and bytes, or a table's keys and values up to END.
#include <lauxlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 64,
    SLOTS_PER_LEVEL = 3
};

enum tag {
    STRING = 's',
    INTEGER = 'i',
    FLOAT = 'f',
    YES = 'T',
    NO = 'F',
    NOTHING = '-',
    TABLE = '{',
    END = '}'
};

// With no `bytes` it only measures.
struct writer {
    lua_State *L;
    char *bytes;
    size_t size, limit;
};

struct reader {
    lua_State *L;
    const char *at, *end;
};

static void put(struct writer *writer, const void *data, size_t size) {
    if (size > writer->limit - writer->size) {
        lua_pushfstring(writer->L, "the value is larger than %I bytes", (lua_Integer)writer->limit);
        lua_error(writer->L);
    }
    if (writer->bytes) {
        memcpy(writer->bytes + writer->size, data, size);
    }
    writer->size += size;
}

static void put_tag(struct writer *writer, char tag) {
    put(writer, &tag, 1);
}

static void put_number(struct writer *writer, int index) {
    if (lua_isinteger(writer->L, index)) {
        lua_Integer value = lua_tointeger(writer->L, index);
        put_tag(writer, INTEGER);
        put(writer, &value, sizeof value);
    } else {
        lua_Number value = lua_tonumber(writer->L, index);
        put_tag(writer, FLOAT);
        put(writer, &value, sizeof value);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH
static void put_value(struct writer *writer, int index, int depth) {
    lua_State *L = writer->L;
    size_t size = 0;
    const char *string = NULL;
    switch (lua_type(L, index)) {
    case LUA_TSTRING:
        string = lua_tolstring(L, index, &size);
        put_tag(writer, STRING);
        put(writer, &size, sizeof size);
        put(writer, string, size);
        break;
    case LUA_TNUMBER:
        put_number(writer, index);
        break;
    case LUA_TBOOLEAN:
        put_tag(writer, lua_toboolean(L, index) ? YES : NO);
        break;
    case LUA_TNIL:
    case LUA_TLIGHTUSERDATA: // JSON's null
    case LUA_TUSERDATA:
        put_tag(writer, NOTHING);
        break;
    case LUA_TTABLE:
        if (depth == MAX_DEPTH) {
            lua_pushfstring(L, "a table contains itself or is nested over %d deep", MAX_DEPTH);
            lua_error(L);
        }
        luaL_checkstack(L, SLOTS_PER_LEVEL, NULL);
        put_tag(writer, TABLE);
        for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
            put_value(writer, lua_gettop(L) - 1, depth + 1);
            put_value(writer, lua_gettop(L), depth + 1);
        }
        put_tag(writer, END);
        break;
    default:
        lua_pushfstring(L, "a %s is not plain data", luaL_typename(L, index));
        lua_error(L);
    }
}

static int marshal_encode(lua_State *L) {
    struct writer writer = {.L = L, .limit = (size_t)luaL_optinteger(L, 2, LUA_MAXINTEGER)};
    lua_settop(L, 1);
    put_value(&writer, 1, 0);
    luaL_Buffer buffer;
    char *bytes = luaL_buffinitsize(L, &buffer, writer.size);
    writer = (struct writer){.L = L, .bytes = bytes, .limit = writer.size};
    put_value(&writer, 1, 0);
    luaL_pushresultsize(&buffer, writer.size);
    return 1;
}

static const char *take(struct reader *reader, size_t size) {
    if (size > (size_t)(reader->end - reader->at)) {
        luaL_error(reader->L, "marshalled data ends too soon");
    }
    reader->at += size;
    return reader->at - size;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH
static void push_value(struct reader *reader, char tag, int depth) {
    lua_State *L = reader->L;
    size_t size = 0;
    lua_Integer integer = 0;
    lua_Number number = 0;
    switch (tag) {
    case STRING:
        memcpy(&size, take(reader, sizeof size), sizeof size);
        lua_pushlstring(L, take(reader, size), size);
        break;
    case INTEGER:
        memcpy(&integer, take(reader, sizeof integer), sizeof integer);
        lua_pushinteger(L, integer);
        break;
    case FLOAT:
        memcpy(&number, take(reader, sizeof number), sizeof number);
        lua_pushnumber(L, number);
        break;
    case YES:
    case NO:
        lua_pushboolean(L, tag == YES);
        break;
    case NOTHING:
        lua_pushnil(L);
        break;
    default:
        luaL_argcheck(L, tag == TABLE && depth < MAX_DEPTH, 1, "not marshalled data");
        luaL_checkstack(L, SLOTS_PER_LEVEL, NULL);
        lua_newtable(L);
        for (tag = *take(reader, 1); tag != END; tag = *take(reader, 1)) {
            push_value(reader, tag, depth + 1);
            push_value(reader, *take(reader, 1), depth + 1);
            lua_rawset(L, -3);
        }
    }
}

static int marshal_decode(lua_State *L) {
    size_t size = 0;
    const char *bytes = luaL_checklstring(L, 1, &size);
    struct reader reader = {.L = L, .at = bytes, .end = bytes + size};
    push_value(&reader, *take(&reader, 1), 0);
    return 1;
}

int luaopen_core_marshal(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"encode", marshal_encode},
        {"decode", marshal_decode},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
