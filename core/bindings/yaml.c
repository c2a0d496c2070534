// Reads a YAML document with libyaml, into nodes that keep each scalar as text.
#include <lauxlib.h>
#include <yaml.h>

#define READER "core.yaml.reader"

// An alias counts as all that it stands for, so that whoever walks the nodes is safe too.
enum {
    MAX_DEPTH = 64,
    MAX_NODES = 100000
};

// The stack of `compose`. Anchors map to { node, its size in nodes, its height }.
enum {
    READER_INDEX = 1,
    ANCHORS_INDEX = 2
};

struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    lua_Integer nodes;
    lua_Integer deepest; // the greatest depth reached inside the node being read
    lua_Integer line;    // of the latest event or problem
    int refused;         // the error being thrown is about the text
};

static int release(lua_State *L) {
    struct reader *reader = luaL_checkudata(L, 1, READER);
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
    return 0;
}

static void refuse(lua_State *L, struct reader *reader, const char *problem) {
    reader->refused = 1;
    lua_pushstring(L, problem);
    lua_error(L);
}

static yaml_event_type_t advance(lua_State *L, struct reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event)) {
        // The context is where an unclosed quote or bracket began.
        yaml_mark_t mark = parser->error == YAML_SCANNER_ERROR && parser->context
                               ? parser->context_mark
                               : parser->problem_mark;
        reader->line = parser->error == YAML_READER_ERROR ? 0 : (lua_Integer)mark.line + 1;
        refuse(L, reader, parser->problem ? parser->problem : "out of memory");
    }
    reader->line = (lua_Integer)reader->event.start_mark.line + 1;
    return reader->event.type;
}

static void account_for(lua_State *L, struct reader *reader, lua_Integer nodes, lua_Integer depth) {
    reader->nodes += nodes;
    if (depth > reader->deepest) {
        reader->deepest = depth;
    }
    if (reader->nodes > MAX_NODES) {
        refuse(L, reader, lua_pushfstring(L, "found more than %d values", MAX_NODES));
    } else if (depth > MAX_DEPTH) {
        refuse(L, reader, lua_pushfstring(L, "found more than %d levels of nesting", MAX_DEPTH));
    }
}

static lua_Integer integer_at(lua_State *L, lua_Integer position) {
    lua_rawgeti(L, -1, position);
    lua_Integer value = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return value;
}

// A node gets its anchor only once it is complete, so it cannot contain itself.
static void push_aliased(lua_State *L, struct reader *reader, int depth) {
    if (lua_getfield(L, ANCHORS_INDEX, (const char *)reader->event.data.alias.anchor) == LUA_TNIL) {
        refuse(L, reader, "found undefined alias");
    }
    account_for(L, reader, integer_at(L, 2), depth + integer_at(L, 3));
    lua_rawgeti(L, -1, 1);
    lua_remove(L, -2);
}

static void push_node(lua_State *L, struct reader *reader, int depth);

// Leaves the node's anchor, or nil, under it.
static void begin_node(lua_State *L, const struct reader *reader, const char *kind,
                       const yaml_char_t *anchor) {
    lua_pushstring(L, (const char *)anchor);
    lua_createtable(L, 0, 4);
    lua_pushstring(L, kind);
    lua_setfield(L, -2, "kind");
    lua_pushinteger(L, reader->line);
    lua_setfield(L, -2, "line");
}

static void read_scalar(lua_State *L, const struct reader *reader) {
    const yaml_event_t *event = &reader->event;
    begin_node(L, reader, "scalar", event->data.scalar.anchor);
    lua_pushlstring(L, (const char *)event->data.scalar.value, event->data.scalar.length);
    lua_setfield(L, -2, "text");
    lua_pushboolean(L,
                    event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !event->data.scalar.tag);
    lua_setfield(L, -2, "plain");
}

// NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it
static void read_sequence(lua_State *L, struct reader *reader, int depth) {
    begin_node(L, reader, "sequence", reader->event.data.sequence_start.anchor);
    lua_newtable(L);
    for (lua_Integer position = 1; advance(L, reader) != YAML_SEQUENCE_END_EVENT; position++) {
        push_node(L, reader, depth + 1);
        lua_rawseti(L, -2, position);
    }
    lua_setfield(L, -2, "items");
}

static void read_mapping(lua_State *L, struct reader *reader, int depth) {
    begin_node(L, reader, "mapping", reader->event.data.mapping_start.anchor);
    lua_newtable(L);
    int fields = lua_gettop(L);
    while (advance(L, reader) != YAML_MAPPING_END_EVENT) {
        push_node(L, reader, depth + 1);
        int is_named = lua_getfield(L, -1, "text") == LUA_TSTRING;
        lua_pushvalue(L, -1);
        if (lua_rawget(L, fields) != LUA_TNIL) {
            refuse(L, reader, "found a key for the second time");
        }
        lua_pop(L, 1);
        advance(L, reader);
        push_node(L, reader, depth + 1);
        if (is_named) {
            lua_rawset(L, fields);
        }
        lua_settop(L, fields);
    }
    lua_setfield(L, -2, "fields");
}

// Reads the node that the current event begins.
static void push_node(lua_State *L, struct reader *reader, int depth) {
    luaL_checkstack(L, 8, NULL);
    if (reader->event.type == YAML_ALIAS_EVENT) {
        push_aliased(L, reader, depth);
        return;
    }
    lua_Integer nodes_before = reader->nodes, deepest_before = reader->deepest;
    reader->deepest = 0;
    account_for(L, reader, 1, depth);
    if (reader->event.type == YAML_SEQUENCE_START_EVENT) {
        read_sequence(L, reader, depth);
    } else if (reader->event.type == YAML_MAPPING_START_EVENT) {
        read_mapping(L, reader, depth);
    } else {
        read_scalar(L, reader);
    }
    if (!lua_isnil(L, -2)) {
        lua_createtable(L, 3, 0);
        lua_pushvalue(L, -2);
        lua_rawseti(L, -2, 1);
        lua_pushinteger(L, reader->nodes - nodes_before);
        lua_rawseti(L, -2, 2);
        lua_pushinteger(L, reader->deepest - depth);
        lua_rawseti(L, -2, 3);
        lua_setfield(L, ANCHORS_INDEX, lua_tostring(L, -3));
    }
    lua_remove(L, -2);
    account_for(L, reader, 0, deepest_before);
}
// NOLINTEND(misc-no-recursion)

static int compose(lua_State *L) {
    struct reader *reader = lua_touserdata(L, READER_INDEX);
    lua_newtable(L);
    advance(L, reader); // the stream's start
    if (advance(L, reader) == YAML_STREAM_END_EVENT) {
        begin_node(L, reader, "empty", NULL);
        return 1;
    }
    advance(L, reader);
    push_node(L, reader, 1);
    advance(L, reader); // the document's end
    if (advance(L, reader) != YAML_STREAM_END_EVENT) {
        refuse(L, reader, "found a second document");
    }
    return 1;
}

static int parse(lua_State *L) {
    size_t size = 0;
    const char *source = luaL_checklstring(L, 1, &size);
    struct reader *reader = lua_newuserdatauv(L, sizeof *reader, 0);
    *reader = (struct reader){0};
    luaL_setmetatable(L, READER);
    lua_toclose(L, -1);
    if (!yaml_parser_initialize(&reader->parser)) {
        return luaL_error(L, "not enough memory");
    }
    yaml_parser_set_encoding(&reader->parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader->parser, (const unsigned char *)source, size);
    lua_pushcfunction(L, compose);
    lua_pushlightuserdata(L, reader);
    if (lua_pcall(L, 1, 1, 0) == LUA_OK) {
        return 1;
    }
    if (!reader->refused) {
        return lua_error(L);
    }
    lua_pushnil(L);
    lua_pushvalue(L, -2);
    if (reader->line == 0) {
        return 2;
    }
    lua_pushinteger(L, reader->line);
    return 3;
}

int luaopen_core_yaml(lua_State *L) {
    static const luaL_Reg functions[] = {{"parse", parse}, {NULL, NULL}};
    luaL_newmetatable(L, READER);
    lua_pushcfunction(L, release);
    lua_setfield(L, -2, "__close");
    luaL_newlib(L, functions);
    return 1;
}
