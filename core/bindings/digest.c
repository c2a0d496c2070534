#include <lauxlib.h>
#include <sha2.h>

#include "uuid.h"

static int digest_sha256(lua_State *L) {
    size_t size = 0;
    const char *data = luaL_checklstring(L, 1, &size);
    char hex[SHA256_DIGEST_STRING_LENGTH];
    lua_pushstring(L, SHA256Data((const uint8_t *)data, size, hex));
    return 1;
}

static int digest_uuid(lua_State *L) {
    char uuid[UUID_SIZE];
    if (uuid_make_text(uuid) != 0) {
        return luaL_error(L, "the system gave no random bytes");
    }
    lua_pushstring(L, uuid);
    return 1;
}

int luaopen_core_digest(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"sha256", digest_sha256},
        {"uuid", digest_uuid},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
