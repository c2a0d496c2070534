#include "os/owner.h"

#include "os/home.h"
#include "os/windows/user.h"
#include "os/windows/wide.h"

#include <aclapi.h>

// An administrator who is not elevated has the group only in a second, linked token.
static bool is_in_group(PSID group) {
    BOOL member = FALSE;
    if (CheckTokenMembership(NULL, group, &member) && member) {
        return true;
    }
    TOKEN_LINKED_TOKEN linked;
    DWORD size = 0;
    if (!GetTokenInformation(GetCurrentProcessToken(), TokenLinkedToken, &linked, sizeof linked,
                             &size)) {
        return false;
    }
    bool answered = CheckTokenMembership(linked.LinkedToken, group, &member);
    CloseHandle(linked.LinkedToken);
    return answered && member;
}

// What an elevated program creates belongs to the administrators as a group.
static bool is_us(PSID owner) {
    union user user;
    if (user_find(GetCurrentProcess(), &user) && EqualSid(owner, user.token.User.Sid)) {
        return true;
    }
    return IsWellKnownSid(owner, WinBuiltinAdministratorsSid) && is_in_group(owner);
}

static bool has_our_name_on_it(const char *path) {
    wchar_t *wide = wide_from_utf8(path);
    if (!wide) {
        return false;
    }
    HANDLE file = CreateFileW(
        wide, READ_CONTROL, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
        OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    free(wide);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    PSID owner = NULL;
    PSECURITY_DESCRIPTOR security = NULL;
    DWORD error = GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL,
                                  NULL, NULL, &security);
    CloseHandle(file);
    bool ours = error == ERROR_SUCCESS && owner && is_us(owner);
    LocalFree(security);
    return ours;
}

// A profile folder belongs to the system, though it is its user's in every other way.
static bool is_home(const char *path) {
    char *home = home_folder();
    bool same = home && _stricmp(home, path) == 0;
    free(home);
    return same;
}

bool owner_is_us(const char *path) {
    return has_our_name_on_it(path) || is_home(path);
}
