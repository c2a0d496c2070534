// PCRE2 on bytes. A pattern is compiled once for all the Lua states of the process and never freed,
// so this is for the engine's own patterns, not for ones that come from input.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <lauxlib.h>
#include <pcre2.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#include "alloc.h"

#define REGEX "core.regex"
enum {
    MESSAGE_SIZE = 128
};
// Generating machine code takes about as long as interpreting a pattern on so many bytes.
enum {
    INTERPRETED_BYTES = 4096
};

struct program {
    char *source;
    pcre2_code *interpreted;
    _Atomic(pcre2_code *) preferred; // NULL until it has had enough to do
    atomic_size_t searched_bytes;
    struct program *next;
};

struct regex {
    struct program *program;
    pcre2_match_data *match;
    pcre2_match_context *limits;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct program *programs;

static pcre2_code *compile(const char *source, uint32_t options, int *error, size_t *offset) {
    return pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
                         PCRE2_USE_OFFSET_LIMIT | options, error, offset, NULL);
}

// The caller holds the mutex.
static struct program *add_program(const char *source, int *error, size_t *offset) {
    // The interpreter's search for a first byte would run on past a search's last start.
    pcre2_code *code = compile(source, PCRE2_NO_START_OPTIMIZE, error, offset);
    if (!code) {
        return NULL;
    }
    struct program *program = alloc_zeroed(sizeof *program);
    program->source = alloc_string(source);
    program->interpreted = code;
    program->next = programs;
    programs = program;
    return program;
}

// Gives NULL where the system forbids generated code.
static pcre2_code *generate(const char *source) {
    int error = 0;
    size_t offset = 0;
    pcre2_code *code = alloc_checked(compile(source, 0, &error, &offset));
    if (pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) != 0) {
        pcre2_code_free(code);
        return NULL;
    }
    return code;
}

static const pcre2_code *code_for(struct program *program, size_t bytes) {
    if (program->preferred) {
        return program->preferred;
    }
    if (atomic_fetch_add(&program->searched_bytes, bytes) + bytes < INTERPRETED_BYTES) {
        return program->interpreted;
    }
    pthread_mutex_lock(&mutex);
    if (!program->preferred) {
        pcre2_code *generated = generate(program->source);
        program->preferred = generated ? generated : program->interpreted;
    }
    pthread_mutex_unlock(&mutex);
    return program->preferred;
}

static struct program *program_of(const char *source, int *error, size_t *offset) {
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
    struct program *program = program_of(source, &error, &offset);
    if (!program) {
        return luaL_error(L, "%s, before: %s", push_message(L, error), source + offset);
    }
    struct regex *regex = lua_newuserdatauv(L, sizeof *regex, 0);
    regex->program = program;
    regex->match = alloc_checked(pcre2_match_data_create_from_pattern(program->interpreted, NULL));
    regex->limits = alloc_checked(pcre2_match_context_create(NULL));
    // The default limit counts steps, so a long enough text would pass it with any pattern.
    pcre2_set_match_limit(regex->limits, UINT32_MAX);
    luaL_setmetatable(L, REGEX);
    return 1;
}

static int regex_free(lua_State *L) {
    struct regex *regex = luaL_checkudata(L, 1, REGEX);
    pcre2_match_data_free(regex->match);
    pcre2_match_context_free(regex->limits);
    regex->match = NULL;
    regex->limits = NULL;
    return 0;
}

// Stack: the regex, the subject and perhaps the first and last start. Gives NULL if there is no
// match.
static const struct regex *search(lua_State *L) {
    const struct regex *regex = luaL_checkudata(L, 1, REGEX);
    size_t size = 0;
    const char *subject = luaL_checklstring(L, 2, &size);
    size_t from = (size_t)luaL_optinteger(L, 3, 1) - 1;
    size_t last_start = (size_t)luaL_optinteger(L, 4, (lua_Integer)size + 1) - 1;
    if (from > size || from > last_start) {
        return NULL;
    }
    pcre2_set_offset_limit(regex->limits, last_start);
    int result = pcre2_match(code_for(regex->program, last_start - from), (PCRE2_SPTR)subject, size,
                             from, 0, regex->match, regex->limits);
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
    pcre2_pattern_info(regex->program->interpreted, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(regex->program->interpreted, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
    pcre2_pattern_info(regex->program->interpreted, PCRE2_INFO_NAMETABLE, (void *)&entry);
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
