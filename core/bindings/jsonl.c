#include "jsonl/transcript.h"
#include "os/errors.h"

#include <lauxlib.h>
#include <lua.h>
#include <uv.h>

enum {
    PROGRESS_STEP = 1024 * 1024
};

static const char READER[] = "JsonlReader";

typedef struct {
    Lines lines;
    RecordKeys keys;
    Names types;
    bool has_types; // without them, every line is wanted
    size_t clip;
    size_t longest;
    bool yield_torn;
} Reader;

static lua_Integer integer_field(lua_State *L, int table, const char *name, lua_Integer fallback) {
    if (lua_getfield(L, table, name) != LUA_TNIL) {
        int is_integer = 0;
        fallback = lua_tointegerx(L, -1, &is_integer);
        if (!is_integer || fallback < 0) {
            luaL_error(L, "%s must be a whole number, 0 or more", name);
        }
    }
    lua_pop(L, 1);
    return fallback;
}

static Span check_span(lua_State *L, int index) {
    Span span;
    span.bytes = luaL_checklstring(L, index, &span.length);
    return span;
}

// Copies the list of strings on the stack's top.
static void copy_names(lua_State *L, const char *list, Names *names) {
    lua_Integer count = luaL_len(L, -1);
    if (count > NAMES_MAX) {
        luaL_error(L, "%s may list at most %d names", list, NAMES_MAX);
    }
    for (*names = (Names){0}; names->count < count; names->count++) {
        lua_geti(L, -1, names->count + 1);
        Span name = check_span(L, -1);
        if (name.length >= NAME_SIZE) {
            luaL_error(L, "each name in %s must be under %d bytes", list, NAME_SIZE);
        }
        memcpy(names->items[names->count], name.bytes, name.length);
        lua_pop(L, 1);
    }
}

static Reader *new_reader(lua_State *L) {
    Reader *reader = lua_newuserdatauv(L, sizeof *reader, 0);
    *reader = (Reader){0};
    luaL_setmetatable(L, READER);
    return reader;
}

static Reader *check_reader(lua_State *L) {
    Reader *reader = luaL_checkudata(L, 1, READER);
    luaL_argcheck(L, reader->lines.source.read, 1, "the reader is closed");
    return reader;
}

static int refuse_to_open(lua_State *L, Reader *reader) {
    lines_close(&reader->lines);
    lua_pushnil(L);
    lua_pushstring(L, reader->lines.source.message);
    lua_pushstring(L, error_name(reader->lines.source.error));
    return 3;
}

// Throws a Failure, the kind of error that is shown to a person as it is.
static int throw_message(lua_State *L, const char *prefix, const char *message) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, "base.failure");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "new");
    lua_pushliteral(L, "failure");
    lua_pushfstring(L, "%s%s", prefix, message);
    lua_call(L, 2, 1);
    return lua_error(L);
}

static bool is_wanted(const Reader *reader, Span type) {
    return !reader->has_types || names_have(&reader->types, type);
}

static void push_span(lua_State *L, Span span) {
    if (span.bytes) {
        lua_pushlstring(L, span.bytes, span.length);
    } else {
        lua_pushnil(L);
    }
}

// False, with nothing pushed, for a line that is too long even when clipped.
static bool push_line_and_type(lua_State *L, const Reader *reader, Span text, Span type) {
    size_t length = text.length > reader->clip ? jsonl_clip(text, reader->clip, NULL) : text.length;
    if (length > reader->longest) {
        return false;
    }
    if (length < text.length) {
        luaL_Buffer buffer;
        char *clipped = luaL_buffinitsize(L, &buffer, length);
        luaL_pushresultsize(&buffer, jsonl_clip(text, reader->clip, clipped));
    } else {
        lua_pushlstring(L, text.bytes, text.length);
    }
    push_span(L, type);
    return true;
}

static int reader_next(lua_State *L) {
    Reader *reader = check_reader(L);
    Line line;
    while (lines_next(&reader->lines, &line)) {
        if (!line.terminated && !reader->yield_torn &&
            jsonl_check(line.text, NULL) != JSONL_VALID) {
            reader->lines.offset = line.offset;
            break;
        }
        Span type = record_type(&reader->keys, line.text);
        if (is_wanted(reader, type) && !line_is_blank(&line) &&
            push_line_and_type(L, reader, line.text, type)) {
            lua_pushinteger(L, line.number);
            lua_pushinteger(L, line.offset);
            return 4;
        }
    }
    if (reader->lines.source.error) {
        return throw_message(L, "", reader->lines.source.message);
    }
    lua_pushnil(L);
    return 1;
}

static int reader_position(lua_State *L) {
    const Reader *reader = check_reader(L);
    lua_pushinteger(L, reader->lines.offset);
    lua_pushinteger(L, reader->lines.newlines);
    return 2;
}

// Leaves the sink on the stack, which owns it.
static Sink *push_sink(lua_State *L, int table, const char *name) {
    int fd = (int)integer_field(L, table, name, -1);
    if (fd < 0) {
        return NULL;
    }
    Sink *sink = lua_newuserdatauv(L, sizeof *sink, 0);
    sink_init(sink, fd);
    return sink;
}

static void report_damage(lua_State *L, int table, int64_t line, const char *problem, bool torn) {
    lua_getfield(L, table, "on_damage");
    lua_createtable(L, 0, 3);
    lua_pushinteger(L, line);
    lua_setfield(L, -2, "line");
    lua_pushstring(L, problem);
    lua_setfield(L, -2, "problem");
    lua_pushboolean(L, torn);
    lua_setfield(L, -2, "torn");
    lua_call(L, 1, 0);
}

static void report_progress(lua_State *L, int table, int64_t offset) {
    if (lua_getfield(L, table, "on_progress") == LUA_TNIL) {
        lua_pop(L, 1);
        return;
    }
    lua_pushinteger(L, offset);
    lua_call(L, 1, 0);
}

// Adds what the function at `sift` makes of the line. That stays on the stack, and `line` is it.
static JsonlVerdict add_sifted(lua_State *L, int sift, Transcript *transcript, Line *line,
                               Span *type) {
    push_span(L, line->text);
    int original = lua_gettop(L);
    lua_pushvalue(L, sift);
    lua_pushvalue(L, original);
    push_span(L, record_type(transcript->keys, line->text));
    lua_pushinteger(L, line->number);
    lua_call(L, 3, 2);
    if (!lua_rawequal(L, original, -2)) {
        JsonlVerdict verdict = jsonl_check(check_span(L, original), NULL);
        if (verdict != JSONL_VALID || lua_isnil(L, -2)) {
            return verdict;
        }
    }
    line->text = check_span(L, -2);
    transcript->mark = lua_isnil(L, -1) ? (Span){0} : check_span(L, -1);
    return transcript_add(transcript, line, type);
}

static void tell_listener(lua_State *L, int listener, Reader *reader, Span text, Span type) {
    lua_pushvalue(L, listener);
    if (!push_line_and_type(L, reader, text, type)) {
        return;
    }
    lua_call(L, 2, 1);
    if (lua_istable(L, -1)) {
        copy_names(L, "types", &reader->types);
    }
}

static int reader_transcribe(lua_State *L) {
    Reader *reader = check_reader(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    Transcript transcript = {.keys = &reader->keys, .events = integer_field(L, 2, "events", -1)};
    transcript.copy = push_sink(L, 2, "copy");
    transcript.copy_end = transcript.copy ? sink_position(transcript.copy) : 0;
    transcript.markdown = push_sink(L, 2, "markdown");
    bool has_listener = lua_getfield(L, 2, "on_line") != LUA_TNIL;
    int listener = lua_gettop(L);
    bool has_sift = lua_getfield(L, 2, "sift") != LUA_TNIL;
    int sift = lua_gettop(L);

    Line line;
    bool torn = false;
    while (!transcript_error(&transcript) && lines_next(&check_reader(L)->lines, &line)) {
        Span type = {0};
        JsonlVerdict verdict = has_sift && !line_is_blank(&line)
                                   ? add_sifted(L, sift, &transcript, &line, &type)
                                   : transcript_add(&transcript, &line, &type);
        if (verdict != JSONL_VALID) {
            torn = !line.terminated && verdict != JSONL_NOT_OBJECT && verdict != JSONL_TOO_DEEP;
            report_damage(L, 2, line.number, jsonl_explain(verdict), torn);
        } else if (has_listener && type.bytes && is_wanted(reader, type)) {
            tell_listener(L, listener, reader, line.text, type);
        }
        lua_settop(L, sift);
        if (line.offset / PROGRESS_STEP != reader->lines.offset / PROGRESS_STEP) {
            report_progress(L, 2, reader->lines.offset);
        }
    }
    if (reader->lines.source.error) {
        return throw_message(L, "", reader->lines.source.message);
    }
    if (reader->lines.source.torn && !torn) {
        report_damage(L, 2, reader->lines.newlines + 1, "is in an unfinished zstd frame", true);
    }
    int error = transcript_finish(&transcript);
    if (error) {
        return throw_message(L, "cannot write the archive: ", uv_strerror(error));
    }
    lua_pushinteger(L, transcript.events);
    return 1;
}

static int reader_close(lua_State *L) {
    Reader *reader = luaL_checkudata(L, 1, READER);
    lines_close(&reader->lines);
    return 0;
}

// False if there is no such field.
static bool read_names(lua_State *L, int table, const char *field, Names *names) {
    bool present = lua_getfield(L, table, field) != LUA_TNIL;
    if (present) {
        copy_names(L, field, names);
    }
    lua_pop(L, 1);
    return present;
}

static void read_keys(lua_State *L, int table, RecordKeys *keys) {
    if (lua_getfield(L, table, "keys") != LUA_TNIL) {
        read_names(L, lua_gettop(L), "type", &keys->type);
        read_names(L, lua_gettop(L), "time", &keys->time);
        lua_getfield(L, -1, "time_is_text");
        keys->time_is_text = lua_toboolean(L, -1);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static bool open_source(lua_State *L, int table, const char *path, Lines *lines) {
    static const char *const formats[] = {"plain", "zstd", "zip", NULL};
    enum {
        PLAIN,
        ZSTD,
        ZIP
    };
    lua_getfield(L, table, "entry");
    lua_getfield(L, table, "format");
    switch (luaL_checkoption(L, -1, "plain", formats)) {
    case ZSTD:
        return source_open_zstd(&lines->source, path);
    case ZIP:
        return source_open_zip(&lines->source, path) &&
               source_zip_select(&lines->source, luaL_checkstring(L, -2));
    default:
        lines->offset = integer_field(L, table, "offset", 0);
        lines->newlines = integer_field(L, table, "line", 0);
        return source_open_plain(&lines->source, path, lines->offset);
    }
}

static int open_reader(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    if (lua_isnoneornil(L, 2)) {
        lua_settop(L, 1);
        lua_newtable(L);
    }
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_settop(L, 2);
    Reader *reader = new_reader(L);
    read_keys(L, 2, &reader->keys);
    reader->has_types = read_names(L, 2, "types", &reader->types);
    reader->clip = (size_t)integer_field(L, 2, "clip", LINES_MAX_LENGTH);
    reader->longest = (size_t)integer_field(L, 2, "longest", LINES_MAX_LENGTH);
    lua_getfield(L, 2, "torn");
    reader->yield_torn = lua_toboolean(L, -1);
    if (!open_source(L, 2, path, &reader->lines)) {
        return refuse_to_open(L, reader);
    }
    lua_settop(L, 3);
    return 1;
}

static int list_entries(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    Reader *reader = new_reader(L);
    Source *source = &reader->lines.source;
    if (!source_open_zip(source, path)) {
        return refuse_to_open(L, reader);
    }
    lua_newtable(L);
    const char *name = NULL;
    for (size_t i = 0; (name = source_zip_name(source, i)) != NULL; i++) {
        lua_pushstring(L, name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lines_close(&reader->lines);
    return 1;
}

static int pick(lua_State *L) {
    Span value = check_span(L, 1);
    for (int i = 2; i <= lua_gettop(L); i++) {
        if (!jsonl_pick(value, luaL_checkstring(L, i), &value)) {
            lua_pushnil(L);
            return 1;
        }
    }
    lua_pushlstring(L, value.bytes, value.length);
    return 1;
}

static int members(lua_State *L) {
    Span rest = check_span(L, 1);
    int count = lua_gettop(L) - 1;
    luaL_checkstack(L, count + 1, "too many keys");
    lua_settop(L, 1 + 2 * count);
    Span key;
    Span value;
    for (int missing = count; missing > 0 && jsonl_next_member(&rest, &key, &value);) {
        for (int i = 2; i <= count + 1; i++) {
            if (span_equals(key, luaL_checkstring(L, i)) && lua_isnil(L, i + count)) {
                push_span(L, value);
                lua_replace(L, i + count);
                missing--;
            }
        }
    }
    return count;
}

// Follows the keys from argument `key` on, and adds what they lead to to the list on the stack's
// top. NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than there are keys
static void add_places(lua_State *L, const char *start, Span value, int key) {
    Span inner;
    if (key == lua_gettop(L)) {
        lua_createtable(L, 0, 2);
        lua_pushlstring(L, value.bytes, value.length);
        lua_setfield(L, -2, "json");
        lua_pushinteger(L, value.bytes - start);
        lua_setfield(L, -2, "offset");
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    } else if (span_equals(check_span(L, key), "*")) {
        while (jsonl_next_element(&value, &inner)) {
            add_places(L, start, inner, key + 1);
        }
    } else if (jsonl_pick(value, lua_tostring(L, key), &inner)) {
        add_places(L, start, inner, key + 1);
    }
}

static int locate(lua_State *L) {
    Span text = check_span(L, 1);
    lua_newtable(L);
    add_places(L, text.bytes, text, 2);
    return 1;
}

static int measure(lua_State *L) {
    Span text = check_span(L, 1);
    size_t before = (size_t)luaL_checkinteger(L, 2) - 1;
    luaL_argcheck(L, before <= text.length, 2, "outside the text");
    Span rest = {text.bytes + before, text.length - before};
    lua_pushinteger(L, (lua_Integer)jsonl_measure(rest));
    return 1;
}

static int validate(lua_State *L) {
    JsonlVerdict verdict = jsonl_check(check_span(L, 1), NULL);
    if (verdict == JSONL_VALID) {
        lua_pushboolean(L, true);
        return 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, jsonl_explain(verdict));
    return 2;
}

int luaopen_core_jsonl(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"next", reader_next},
        {"position", reader_position},
        {"transcribe", reader_transcribe},
        {"close", reader_close},
        {"__close", reader_close},
        {"__gc", reader_close},
        {NULL, NULL},
    };
    static const luaL_Reg functions[] = {
        {"open", open_reader},  {"entries", list_entries},
        {"pick", pick},         {"members", members},
        {"locate", locate},     {"measure", measure},
        {"validate", validate}, {NULL, NULL},
    };
    luaL_newmetatable(L, READER);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
