// Stands for `git cat-file --batch`, since Wine has no git. It knows only MEMORY.md, which is the
// file git.exe.blob beside it. In git.exe.ran it notes its arguments and variables, a line each.
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <stdio.h>

static FILE *open_beside(const wchar_t *suffix, const wchar_t *mode) {
    wchar_t path[2 * MAX_PATH];
    GetModuleFileNameW(NULL, path, MAX_PATH);
    return _wfopen(wcscat(path, suffix), mode);
}

static void note(FILE *file, wchar_t **words) {
    static char word[1 << 17];
    for (; *words; words++) {
        WideCharToMultiByte(CP_UTF8, 0, *words, -1, word, sizeof word, NULL, NULL);
        fprintf(file, "%s\n", word);
    }
}

int wmain(int count, wchar_t **arguments, wchar_t **variables) {
    (void)count;
    FILE *ran = open_beside(L".ran", L"wb");
    note(ran, arguments);
    note(ran, variables);
    fclose(ran);

    static char blob[1 << 16];
    int size = (int)fread(blob, 1, sizeof blob - 1, open_beside(L".blob", L"rb"));
    _setmode(_fileno(stdout), _O_BINARY);
    for (char request[8192]; fgets(request, sizeof request, stdin);) {
        if (strstr(request, "/MEMORY.md\n")) {
            printf("%064d blob %d\n%s\n", 1, size, blob);
        } else {
            printf("%s missing\n", strtok(request, "\n"));
        }
        fflush(stdout);
    }
    return 0;
}
