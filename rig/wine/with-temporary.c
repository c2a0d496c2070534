// with-temporary FOLDER COMMAND-LINE: runs it with TMP set, which Wine takes from its registry
// alone.
#include <windows.h>

int wmain(int argc, wchar_t **argv) {
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    if (argc != 3 || !SetEnvironmentVariableW(L"TMP", argv[1]) ||
        !CreateProcessW(NULL, argv[2], NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
        return 125;
    }
    DWORD code = 125;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &code);
    return (int)code;
}
