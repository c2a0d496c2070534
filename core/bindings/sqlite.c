#include <lauxlib.h>
#include <lua.h>
#include <sqlite3.h>

#include "search/tokenizer.h"

static const char DATABASE[] = "Database";

// The userdata holds the connection, and its user value the prepared statements by their text.
static sqlite3 *check_open(lua_State *L) {
    sqlite3 *db = *(sqlite3 **)luaL_checkudata(L, 1, DATABASE);
    luaL_argcheck(L, db, 1, "the database is closed");
    return db;
}

static int refuse(lua_State *L, sqlite3 *db, int result) {
    static const char *const CODES[256] = {
        [SQLITE_BUSY] = "BUSY",     [SQLITE_CORRUPT] = "CORRUPT",    [SQLITE_NOTADB] = "CORRUPT",
        [SQLITE_ERROR] = "INVALID", [SQLITE_CONSTRAINT] = "INVALID",
    };
    const char *code = CODES[result & 0xFF];
    lua_pushnil(L);
    lua_pushstring(L, sqlite3_errmsg(db));
    lua_pushstring(L, code ? code : "SYSTEM");
    return 3;
}

static int close_database(lua_State *L) {
    sqlite3 **db = luaL_checkudata(L, 1, DATABASE);
    if (*db) {
        lua_getiuservalue(L, 1, 1);
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            sqlite3_finalize(lua_touserdata(L, -1));
        }
        sqlite3_close_v2(*db);
        *db = NULL;
    }
    return 0;
}

static int prepare(lua_State *L, sqlite3 *db, const char *sql, sqlite3_stmt **statement) {
    int result = SQLITE_OK;
    lua_getiuservalue(L, 1, 1);
    if (lua_getfield(L, -1, sql) == LUA_TLIGHTUSERDATA) {
        *statement = lua_touserdata(L, -1);
        sqlite3_reset(*statement);
    } else {
        result = sqlite3_prepare_v2(db, sql, -1, statement, NULL);
        if (result == SQLITE_OK) {
            lua_pushlightuserdata(L, *statement);
            lua_setfield(L, -3, sql);
        }
    }
    lua_pop(L, 2);
    return result;
}

// Strings are not copied: they stay on the Lua stack until the statement has run.
static int bind(lua_State *L, int index, sqlite3_stmt *statement, int parameter) {
    if (lua_isnil(L, index)) {
        return sqlite3_bind_null(statement, parameter);
    }
    if (lua_isinteger(L, index)) {
        return sqlite3_bind_int64(statement, parameter, lua_tointeger(L, index));
    }
    if (lua_type(L, index) == LUA_TNUMBER) {
        return sqlite3_bind_double(statement, parameter, lua_tonumber(L, index));
    }
    size_t size = 0;
    const char *text = luaL_checklstring(L, index, &size);
    return sqlite3_bind_text64(statement, parameter, text, size, SQLITE_STATIC, SQLITE_UTF8);
}

static void push_row(lua_State *L, sqlite3_stmt *statement) {
    int columns = sqlite3_column_count(statement);
    lua_createtable(L, 0, columns);
    for (int column = 0; column < columns; column++) {
        int type = sqlite3_column_type(statement, column);
        if (type == SQLITE_NULL) {
            continue;
        }
        if (type == SQLITE_INTEGER) {
            lua_pushinteger(L, sqlite3_column_int64(statement, column));
        } else if (type == SQLITE_FLOAT) {
            lua_pushnumber(L, sqlite3_column_double(statement, column));
        } else {
            const char *bytes = sqlite3_column_blob(statement, column);
            lua_pushlstring(L, bytes, (size_t)sqlite3_column_bytes(statement, column));
        }
        lua_setfield(L, -2, sqlite3_column_name(statement, column));
    }
}

static int run(lua_State *L) {
    sqlite3 *db = check_open(L);
    int top = lua_gettop(L);
    sqlite3_stmt *statement = NULL;
    int result = prepare(L, db, luaL_checkstring(L, 2), &statement);
    if (result != SQLITE_OK) {
        return refuse(L, db, result);
    }
    luaL_argcheck(L, top - 2 == sqlite3_bind_parameter_count(statement), 2,
                  "give one value for each parameter");
    for (int index = 3; index <= top && result == SQLITE_OK; index++) {
        result = bind(L, index, statement, index - 2);
    }
    lua_newtable(L);
    if (result == SQLITE_OK) {
        for (lua_Integer row = 1; (result = sqlite3_step(statement)) == SQLITE_ROW; row++) {
            push_row(L, statement);
            lua_rawseti(L, -2, row);
        }
    }
    int count = result == SQLITE_DONE ? 1 : refuse(L, db, result);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return count;
}

static int open_database(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    int patience_ms = (int)luaL_checkinteger(L, 2);
    sqlite3 **db = (sqlite3 **)lua_newuserdatauv(L, sizeof(sqlite3 *), 1);
    *db = NULL;
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    luaL_setmetatable(L, DATABASE);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    int result = sqlite3_open_v2(path, db, flags, NULL);
    if (result == SQLITE_OK) {
        sqlite3_busy_timeout(*db, patience_ms);
        result = tokenizer_register(*db);
    }
    return result == SQLITE_OK ? 1 : refuse(L, *db, result);
}

int luaopen_core_sqlite(lua_State *L) {
    static const luaL_Reg methods[] = {{"run", run},
                                       {"close", close_database},
                                       {"__close", close_database},
                                       {"__gc", close_database},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"open", open_database}, {NULL, NULL}};
    luaL_newmetatable(L, DATABASE);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
