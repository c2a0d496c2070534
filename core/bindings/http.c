#include <lauxlib.h>

#include "http/exchange.h"

enum {
    MOST_HEADERS = 16,
    REQUEST = 1
};

static const char *const OUTCOMES[] = {
    [HTTP_ANSWERED] = "answered",       [HTTP_STOPPED] = "stopped",
    [HTTP_TIMED_OUT] = "timed_out",     [HTTP_TOO_LARGE] = "too_large",
    [HTTP_CUT_OFF] = "cut_off",         [HTTP_UNTRUSTED] = "untrusted",
    [HTTP_UNREACHABLE] = "unreachable", [HTTP_NO_LIBRARY] = "no_library",
};

// The value stays on the stack, which keeps it alive.
static const char *text_field(lua_State *L, const char *name, const char *absent, size_t *size) {
    lua_getfield(L, REQUEST, name);
    return luaL_optlstring(L, -1, absent, size);
}

static long positive_field(lua_State *L, const char *name) {
    lua_getfield(L, REQUEST, name);
    lua_Integer value = luaL_checkinteger(L, -1);
    luaL_argcheck(L, value > 0, REQUEST, name);
    return (long)value;
}

static void push_response(lua_State *L, enum http_outcome outcome,
                          const struct http_response *response) {
    lua_newtable(L);
    lua_pushstring(L, OUTCOMES[outcome]);
    lua_setfield(L, -2, "outcome");
    lua_pushstring(L, response->message);
    lua_setfield(L, -2, "message");
    lua_pushinteger(L, response->status);
    lua_setfield(L, -2, "status");
    lua_pushinteger(L, response->retry_after_seconds);
    lua_setfield(L, -2, "retry_after");
    lua_pushstring(L, response->redirect);
    lua_setfield(L, -2, "redirect");
    lua_pushlstring(L, response->body, response->body_size);
    lua_setfield(L, -2, "body");
}

static int exchange(lua_State *L) {
    luaL_checktype(L, REQUEST, LUA_TTABLE);
    luaL_checkstack(L, MOST_HEADERS + LUA_MINSTACK, NULL);
    const char *headers[MOST_HEADERS + 1] = {NULL};
    lua_getfield(L, REQUEST, "headers");
    int list = lua_gettop(L);
    lua_Integer count = luaL_len(L, list);
    luaL_argcheck(L, count <= MOST_HEADERS, REQUEST, "too many headers");
    for (int i = 0; i < count; i++) {
        lua_geti(L, list, i + 1);
        headers[i] = luaL_checkstring(L, -1);
    }
    struct http_request request = {.headers = headers};
    request.url = text_field(L, "url", "", NULL);
    request.body = text_field(L, "body", NULL, &request.body_size);
    request.proxy = text_field(L, "proxy", "", NULL);
    request.no_proxy = text_field(L, "no_proxy", "", NULL);
    request.certificates = text_field(L, "certificates", NULL, NULL);
    request.connect_ms = positive_field(L, "connect_ms");
    request.timeout_ms = positive_field(L, "timeout_ms");
    request.most_bytes = (size_t)positive_field(L, "most_bytes");

    struct http_response response;
    push_response(L, http_exchange(&request, &response), &response);
    http_response_free(&response);
    return 1;
}

static int stop(lua_State *L) {
    (void)L;
    http_stop();
    return 0;
}

static int is_stopped(lua_State *L) {
    lua_pushboolean(L, http_is_stopped());
    return 1;
}

int luaopen_core_http(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"exchange", exchange},
        {"is_stopped", is_stopped},
        {"stop", stop},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
