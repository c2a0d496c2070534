#include <lauxlib.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>

#include "uuid.h"

static int digest_sha256(lua_State *L) {
    size_t size = 0;
    const char *data = luaL_checklstring(L, 1, &size);
    struct sha256_ctx context;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char hex[BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE)];
    sha256_init(&context);
    sha256_update(&context, size, (const uint8_t *)data);
    sha256_digest(&context, sizeof digest, digest);
    base16_encode_update(hex, sizeof digest, digest);
    lua_pushlstring(L, hex, sizeof hex);
    return 1;
}

static int digest_uuid(lua_State *L) {
    char uuid[UUID_SIZE];
    if (uuid_generate(uuid) != 0) {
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
