// Text measured as JavaScript measures it, in UTF-16 code units. A byte that is not UTF-8 counts
// as the one U+FFFD that stands in for it.
#include <lauxlib.h>

#include "json_escape.h"
#include "utf8.h"

struct span {
    const unsigned char *at;
    const unsigned char *end;
};

static struct span check_span(lua_State *L) {
    size_t size = 0;
    const unsigned char *bytes = (const unsigned char *)luaL_checklstring(L, 1, &size);
    return (struct span){bytes, bytes + size};
}

static size_t next_length(struct span span) {
    return utf8_sequence_length(span.at, (size_t)(span.end - span.at));
}

// Steps over whole characters worth at most `limit` units, and returns what they were worth.
static lua_Integer advance(struct span *span, lua_Integer limit) {
    lua_Integer units = 0;
    while (span->at < span->end) {
        size_t length = next_length(*span);
        int worth = length == 4 ? 2 : 1;
        if (worth > limit - units) {
            break;
        }
        units += worth;
        span->at += length ? length : 1;
    }
    return units;
}

static int text_length(lua_State *L) {
    struct span span = check_span(L);
    lua_pushinteger(L, advance(&span, LUA_MAXINTEGER));
    return 1;
}

static int text_head(lua_State *L) {
    struct span span = check_span(L);
    const unsigned char *start = span.at;
    advance(&span, luaL_checkinteger(L, 2));
    lua_pushlstring(L, (const char *)start, (size_t)(span.at - start));
    return 1;
}

static int text_tail(lua_State *L) {
    struct span span = check_span(L);
    struct span whole = span;
    lua_Integer limit = luaL_checkinteger(L, 2);
    lua_Integer excess = advance(&whole, LUA_MAXINTEGER) - (limit < 0 ? 0 : limit);
    if (advance(&span, excess) < excess) {
        advance(&span, 2); // the cut fell inside a surrogate pair
    }
    lua_pushlstring(L, (const char *)span.at, (size_t)(span.end - span.at));
    return 1;
}

static int text_census(lua_State *L) {
    lua_Integer plain = 0, escaped = 0, other = 0;
    for (struct span span = check_span(L); span.at < span.end;) {
        size_t length = next_length(span);
        if (length != 1) {
            other++;
        } else if (*span.at == '"' || *span.at == '\\') {
            escaped++;
        } else {
            plain++;
        }
        span.at += length ? length : 1;
    }
    lua_pushinteger(L, plain);
    lua_pushinteger(L, escaped);
    lua_pushinteger(L, other);
    return 3;
}

static int rewrite(lua_State *L, int as_json) {
    struct span span = check_span(L);
    const unsigned char *copied = span.at;
    char scratch[JSON_ESCAPE_SIZE];
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    while (span.at < span.end) {
        size_t length = next_length(span);
        const char *substitute = length == 0 ? UTF8_REPLACEMENT
                                 : as_json   ? json_escape(span.at, length, scratch)
                                             : NULL;
        const unsigned char *next = span.at + (length ? length : 1);
        if (substitute) {
            luaL_addlstring(&out, (const char *)copied, (size_t)(span.at - copied));
            luaL_addstring(&out, substitute);
            copied = next;
        }
        span.at = next;
    }
    luaL_addlstring(&out, (const char *)copied, (size_t)(span.end - copied));
    luaL_pushresult(&out);
    return 1;
}

static int text_valid(lua_State *L) {
    return rewrite(L, 0);
}

static int text_escape(lua_State *L) {
    return rewrite(L, 1);
}

int luaopen_core_text(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"length", text_length},
        {"head", text_head},
        {"tail", text_tail},
        {"census", text_census},
        {"valid", text_valid},
        {"escape", text_escape},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
