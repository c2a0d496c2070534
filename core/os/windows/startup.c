#include "os/startup.h"

#include <fcntl.h>
#include <io.h>

#include "os/windows/wide.h"

// The process's block of settings, from ntdll.
unsigned char *RtlGetCurrentPeb(void);

// The C library's own parser of the command line. CommandLineToArgvW would load the whole shell.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***environment, int expand_wildcards,
                   int *new_mode);

static void read_arguments(int *argc, char ***argv) {
    wchar_t **wide = NULL;
    wchar_t **environment = NULL;
    int new_mode = 0;
    if (__wgetmainargs(argc, &wide, &environment, 0, &new_mode) < 0) {
        abort();
    }
    *argv = alloc_zeroed(((size_t)*argc + 1) * sizeof **argv);
    for (int i = 0; i < *argc; i++) {
        (*argv)[i] = wide_to_utf8(wide[i]);
    }
}

// The manifest's longPathAware counts only where an administrator has also set a switch for the
// whole machine. Windows notes the outcome in this bit, which Go's runtime sets in every program.
static void allow_long_paths(void) {
    enum {
        FLAGS_AT = 3,
        LONG_PATH_AWARE = 0x80
    };
    RtlGetCurrentPeb()[FLAGS_AT] |= LONG_PATH_AWARE;
}

void startup_prepare(int *argc, char ***argv) {
    // The working folder is a project, and may hold any DLL.
    SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_SYSTEM32);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    _set_error_mode(_OUT_TO_STDERR);
    allow_long_paths();
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    // Into a pipe or a file, this C library would hold warnings back until the exit.
    setvbuf(stderr, NULL, _IONBF, 0);
    read_arguments(argc, argv);
}
