// precompile SOURCE NAME OUTPUT: writes a script's bytecode, with its line numbers.
// This is `luac`, but from the very library that the engine is linked with.
#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>

static int write_piece(lua_State *L, const void *piece, size_t size, void *output) {
    (void)L;
    return fwrite(piece, 1, size, output) != size;
}

static const char *read_piece(lua_State *L, void *source, size_t *size) {
    (void)L;
    static char piece[BUFSIZ];
    *size = fread(piece, 1, sizeof piece, source);
    return piece;
}

int main(int argc, char **argv) {
    FILE *source = argc == 4 ? fopen(argv[1], "rb") : NULL;
    FILE *output = source ? fopen(argv[3], "wb") : NULL;
    if (!output) {
        perror("precompile SOURCE NAME OUTPUT");
        return EXIT_FAILURE;
    }
    lua_State *L = luaL_newstate();
    int failed = lua_load(L, read_piece, source, argv[2], "t");
    if (failed) {
        (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    }
    failed = failed || lua_dump(L, write_piece, output, 0) || fclose(output);
    lua_close(L);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
