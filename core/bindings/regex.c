// PCRE2 on bytes. A pattern is compiled once for all the Lua states of the process and never freed,
// so this is for the engine's own patterns, not for ones that come from input.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <lauxlib.h>
#include <pcre2.h>
#include <pthread.h>
#include <stdint.h>

#include "alloc.h"

#define REGEX "core.regex"
enum {
    MESSAGE_SIZE = 128
};

struct program {
    char *source;
    pcre2_code *code;
    pcre2_match_context *limits;
    struct program *next;
};

struct regex {
    const struct program *program;
    pcre2_match_data *match;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct program *programs;

// The caller holds the mutex.
static struct program *add_program(const char *source, int *error, size_t *offset) {
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, 0, error, offset, NULL);
    if (!code) {
        return NULL;
    }
    // Where the system forbids generated code, pcre2_match interprets the pattern instead.
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    struct program *program = alloc_zeroed(sizeof *program);
    program->source = alloc_string(source);
    program->code = code;
    // The default limit counts steps, so a long enough text would pass it with any pattern.
    program->limits = alloc_checked(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(program->limits, UINT32_MAX);
    program->next = programs;
    programs = program;
    return program;
}

static const struct program *program_of(const char *source, int *error, size_t *offset) {
    pthread_mutex_lock(&mutex);
    struct program *program = programs;
    while (program && strcmp(program->source, source) != 0) {
        program = program->next;
    }
    if (!program) {
        program = add_program(source, error, offset);
    }
    pthread_mutex_unlock(&mutex);
    return program;
}

static const char *push_message(lua_State *L, int error) {
    PCRE2_UCHAR message[MESSAGE_SIZE];
    pcre2_get_error_message(error, message, sizeof message);
    return lua_pushstring(L, (const char *)message);
}

static int regex_compile(lua_State *L) {
    const char *source = luaL_checkstring(L, 1);
    int error = 0;
    size_t offset = 0;
    const struct program *program = program_of(source, &error, &offset);
    if (!program) {
        return luaL_error(L, "%s, before: %s", push_message(L, error), source + offset);
    }
    struct regex *regex = lua_newuserdatauv(L, sizeof *regex, 0);
    regex->program = program;
    regex->match = alloc_checked(pcre2_match_data_create_from_pattern(program->code, NULL));
    luaL_setmetatable(L, REGEX);
    return 1;
}

static int regex_free(lua_State *L) {
    struct regex *regex = luaL_checkudata(L, 1, REGEX);
    pcre2_match_data_free(regex->match);
    regex->match = NULL;
    return 0;
}

// Stack: the regex, the subject and perhaps a position. Gives NULL if there is no match.
static const struct regex *search(lua_State *L) {
    const struct regex *regex = luaL_checkudata(L, 1, REGEX);
    size_t size = 0;
    const char *subject = luaL_checklstring(L, 2, &size);
    size_t from = (size_t)luaL_optinteger(L, 3, 1) - 1;
    if (from > size) {
        return NULL;
    }
    int result = pcre2_match(regex->program->code, (PCRE2_SPTR)subject, size, from, 0, regex->match,
                             regex->program->limits);
    if (result == PCRE2_ERROR_NOMATCH) {
        return NULL;
    }
    if (result < 0) {
        luaL_error(L, "%s", push_message(L, result));
    }
    return regex;
}

static int regex_test(lua_State *L) {
    lua_pushboolean(L, search(L) != NULL);
    return 1;
}

// Pushes two tables by group name: the texts, and where they start.
static void push_groups(lua_State *L, const struct regex *regex, const char *subject) {
    const size_t *bounds = pcre2_get_ovector_pointer(regex->match);
    uint32_t count = 0;
    uint32_t entry_size = 0;
    PCRE2_SPTR entry = NULL;
    pcre2_pattern_info(regex->program->code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(regex->program->code, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
    pcre2_pattern_info(regex->program->code, PCRE2_INFO_NAMETABLE, (void *)&entry);
    lua_createtable(L, 0, 4);
    lua_createtable(L, 0, 4);
    for (; count > 0; count--, entry += entry_size) {
        // An entry is the group's number in two bytes, then its name.
        size_t group = (size_t)entry[0] << 8 | entry[1];
        size_t start = bounds[2 * group];
        if (start != PCRE2_UNSET) {
            const char *name = (const char *)entry + 2;
            lua_pushlstring(L, subject + start, bounds[2 * group + 1] - start);
            lua_setfield(L, -3, name);
            lua_pushinteger(L, (lua_Integer)start + 1);
            lua_setfield(L, -2, name);
        }
    }
}

static int regex_find(lua_State *L) {
    const struct regex *regex = search(L);
    if (!regex) {
        return 0;
    }
    const size_t *bounds = pcre2_get_ovector_pointer(regex->match);
    lua_pushinteger(L, (lua_Integer)bounds[0] + 1);
    lua_pushinteger(L, (lua_Integer)bounds[1]);
    push_groups(L, regex, lua_tostring(L, 2));
    return 4;
}

int luaopen_core_regex(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"find", regex_find}, {"test", regex_test}, {"__gc", regex_free}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"compile", regex_compile}, {NULL, NULL}};
    luaL_newmetatable(L, REGEX);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
