#include "runtime/results.h"

#include "os/errors.h"

int results_from_error(lua_State *L, int error, const char *subject) {
    if (error == 0) {
        lua_pushboolean(L, 1);
        return 1;
    }
    lua_pushnil(L);
    lua_pushfstring(L, "%s: %s", subject, error_description(error));
    lua_pushstring(L, error_name(error));
    return 3;
}
