// The list admits the user, the system and the administrators, as a profile's does, and inherits
// nothing. It also repeats what the folder says about a host's sandbox. And as on POSIX, whoever
// may remove files from the folder may remove this one, or another user's stale lock would stay.
#include "os/private.h"

#include "os/disk.h"
#include "os/windows/last_error.h"
#include "os/windows/user.h"
#include "os/windows/wide.h"

#include <aclapi.h>

enum {
    SHARED_WITH_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    HANDED_DOWN = OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE,
    RIGHTS_TO_REMOVE = DELETE | SYNCHRONIZE | FILE_READ_ATTRIBUTES | FILE_WRITE_ATTRIBUTES,
    LIST_SIZE = 8192,
    OWNERS_SIZE = 3 * (sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE),
    // In an identifier, the number after `S-1-`.
    NON_UNIQUE_AUTHORITY = 4,
    APP_PACKAGE_AUTHORITY = 15
};

struct rights {
    SECURITY_ATTRIBUTES attributes;
    SECURITY_DESCRIPTOR descriptor;
    union {
        ACL list;
        char room[LIST_SIZE];
    };
};

static HANDLE open_for(const char *path, DWORD access) {
    wchar_t *wide = wide_from_utf8(path);
    HANDLE file = CreateFileW(wide ? wide : L"", access, SHARED_WITH_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    free(wide);
    return file;
}

// The result holds the list, and is for LocalFree. NULL on failure. A NULL list admits everyone.
static PSECURITY_DESCRIPTOR read_list(const char *path, ACL **list) {
    PSECURITY_DESCRIPTOR descriptor = NULL;
    *list = NULL;
    HANDLE file = open_for(path, READ_CONTROL);
    if (file != INVALID_HANDLE_VALUE) {
        GetSecurityInfo(file, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, list, NULL,
                        &descriptor);
        CloseHandle(file);
    }
    return descriptor;
}

static int write_list(const char *path, ACL *list, bool inherits) {
    HANDLE file = open_for(path, READ_CONTROL | WRITE_DAC);
    if (file == INVALID_HANDLE_VALUE) {
        return last_error();
    }
    DWORD kind =
        inherits ? UNPROTECTED_DACL_SECURITY_INFORMATION : PROTECTED_DACL_SECURITY_INFORMATION;
    DWORD error = SetSecurityInfo(file, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | kind, NULL,
                                  NULL, list, NULL);
    CloseHandle(file);
    return error ? uv_translate_sys_error((int)error) : 0;
}

// NULL past the list's end. An entry that denies has the same shape.
static ACCESS_ALLOWED_ACE *entry_at(ACL *list, DWORD index) {
    void *entry = NULL;
    return list && index < list->AceCount && GetAce(list, index, &entry) ? entry : NULL;
}

static bool restricts_us(PSID sid) {
    union {
        TOKEN_GROUPS groups;
        char room[LIST_SIZE];
    } all;
    DWORD size = 0;
    if (!GetTokenInformation(GetCurrentProcessToken(), TokenRestrictedSids, &all, sizeof all,
                             &size)) {
        return false;
    }
    const SID_AND_ATTRIBUTES *each = all.groups.Groups;
    for (DWORD i = 0; i < all.groups.GroupCount; i++) {
        if (EqualSid(each[i].Sid, sid)) {
            return true;
        }
    }
    return false;
}

// A sandboxed shell needs rights both as the user and as an identifier that its host made up, so
// that identifier admits nobody by itself. DSH's are S-1-4-…. One that looks like an account's can
// be told only from inside the sandbox. Everyone and the other built-in groups are shorter.
static bool is_of_sandbox(PSID sid) {
    BYTE authority = GetSidIdentifierAuthority(sid)->Value[5];
    return authority == NON_UNIQUE_AUTHORITY || authority == APP_PACKAGE_AUTHORITY ||
           (*GetSidSubAuthorityCount(sid) > 3 && restricts_us(sid));
}

static bool is_stranger(PSID sid, const union user *user) {
    return !EqualSid(sid, user->token.User.Sid) && !IsWellKnownSid(sid, WinLocalSystemSid) &&
           !IsWellKnownSid(sid, WinBuiltinAdministratorsSid) &&
           !IsWellKnownSid(sid, WinCreatorOwnerSid) &&
           !IsWellKnownSid(sid, WinCreatorOwnerRightsSid) && !is_of_sandbox(sid);
}

static void repeat_entry(ACL *list, ACCESS_ALLOWED_ACE *entry, DWORD flags,
                         const union user *user) {
    BYTE type = entry->Header.AceType;
    PSID sid = &entry->SidStart;
    if (type == ACCESS_DENIED_ACE_TYPE && is_of_sandbox(sid)) {
        AddAccessDeniedAceEx(list, ACL_REVISION, flags, entry->Mask, sid);
    } else if (type == ACCESS_ALLOWED_ACE_TYPE && is_of_sandbox(sid)) {
        AddAccessAllowedAceEx(list, ACL_REVISION, flags, entry->Mask, sid);
    } else if (type == ACCESS_ALLOWED_ACE_TYPE && entry->Mask & (DELETE | GENERIC_ALL) &&
               is_stranger(sid, user)) {
        AddAccessAllowedAceEx(list, ACL_REVISION, 0, RIGHTS_TO_REMOVE, sid);
    }
}

static void add_from_folder(ACL *list, const char *folder, DWORD flags, const union user *user) {
    ACL *above = NULL;
    PSECURITY_DESCRIPTOR descriptor = read_list(folder, &above);
    ACCESS_ALLOWED_ACE *entry = NULL;
    for (DWORD i = 0; (entry = entry_at(above, i)); i++) {
        if (entry->Header.AceFlags & OBJECT_INHERIT_ACE) {
            repeat_entry(list, entry, flags, user);
        }
    }
    LocalFree(descriptor);
}

static bool add_owners(ACL *list, DWORD flags, DWORD mask, const union user *user) {
    static const WELL_KNOWN_SID_TYPE KEEPERS[] = {WinLocalSystemSid, WinBuiltinAdministratorsSid};
    bool added = AddAccessAllowedAceEx(list, ACL_REVISION, flags, mask, user->token.User.Sid);
    for (size_t i = 0; added && i < sizeof KEEPERS / sizeof *KEEPERS; i++) {
        DWORD sid[SECURITY_MAX_SID_SIZE / sizeof(DWORD)];
        DWORD size = sizeof sid;
        added = CreateWellKnownSid(KEEPERS[i], NULL, sid, &size) &&
                AddAccessAllowedAceEx(list, ACL_REVISION, flags, mask, sid);
    }
    return added;
}

static int fill(struct rights *rights, const char *folder, bool is_folder) {
    union user user;
    if (!user_find(GetCurrentProcess(), &user)) {
        return last_error();
    }
    DWORD flags = is_folder ? HANDED_DOWN : 0;
    DWORD mask = is_folder ? FILE_ALL_ACCESS : FILE_ALL_ACCESS & ~(DWORD)FILE_EXECUTE;
    // The owners come last, after any denials, so room is kept for them.
    InitializeAcl(&rights->list, LIST_SIZE - OWNERS_SIZE, ACL_REVISION);
    add_from_folder(&rights->list, folder, flags, &user);
    rights->list.AclSize = LIST_SIZE;
    void *end = NULL;
    if (!add_owners(&rights->list, flags, mask, &user) || !FindFirstFreeAce(&rights->list, &end)) {
        return last_error();
    }
    rights->list.AclSize = (WORD)((char *)end - rights->room);
    InitializeSecurityDescriptor(&rights->descriptor, SECURITY_DESCRIPTOR_REVISION);
    SetSecurityDescriptorDacl(&rights->descriptor, TRUE, &rights->list, FALSE);
    SetSecurityDescriptorControl(&rights->descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
    rights->attributes.lpSecurityDescriptor = &rights->descriptor;
    return 0;
}

// Sets the attributes to create `path` with. Their descriptor is NULL if it is to have no list.
static int prepare(struct rights *rights, const char *path, bool is_folder) {
    rights->attributes = (SECURITY_ATTRIBUTES){.nLength = sizeof rights->attributes};
    const char *slash = strrchr(path, '/');
    char *folder = alloc_format("%.*s.", slash ? (int)(slash - path) + 1 : 0, path);
    int error = disk_is_local(folder) ? fill(rights, folder, is_folder) : 0;
    free(folder);
    return error;
}

// As libuv would, which takes no list.
static uv_file create(const char *path, int flags, SECURITY_ATTRIBUTES *attributes) {
    DWORD access = FILE_GENERIC_WRITE | (flags & UV_FS_O_RDWR ? FILE_GENERIC_READ : 0);
    if (flags & UV_FS_O_APPEND) {
        access &= ~(DWORD)FILE_WRITE_DATA;
    }
    wchar_t *wide = wide_from_utf8(path);
    HANDLE handle = CreateFileW(wide ? wide : L"", access, SHARED_WITH_ALL, attributes,
                                flags & UV_FS_O_EXCL ? CREATE_NEW : OPEN_ALWAYS,
                                FILE_ATTRIBUTE_NORMAL | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    int error = handle == INVALID_HANDLE_VALUE ? last_error() : 0;
    free(wide);
    if (error) {
        return error;
    }
    uv_file file = uv_open_osfhandle(handle);
    if (file < 0) {
        CloseHandle(handle);
        return UV_EMFILE;
    }
    return file;
}

uv_file private_open(const char *path, int flags) {
    if (!(flags & UV_FS_O_EXCL)) {
        uv_fs_t request;
        uv_file file = uv_fs_open(NULL, &request, path, flags & ~UV_FS_O_CREAT, 0, NULL);
        uv_fs_req_cleanup(&request);
        if (file != UV_ENOENT) {
            return file;
        }
    }
    struct rights rights;
    int error = prepare(&rights, path, false);
    return error ? error : create(path, flags, &rights.attributes);
}

int private_make_folder(const char *path) {
    struct rights rights;
    int error = prepare(&rights, path, true);
    wchar_t *wide = wide_from_utf8(path);
    if (!error && !CreateDirectoryW(wide ? wide : L"", &rights.attributes)) {
        error = last_error();
    }
    free(wide);
    return error;
}

int private_restrict(const char *path) {
    uv_fs_t request;
    int error = uv_fs_stat(NULL, &request, path, NULL);
    bool is_folder = !error && (request.statbuf.st_mode & S_IFMT) == S_IFDIR;
    uv_fs_req_cleanup(&request);
    struct rights rights;
    if (!error) {
        error = prepare(&rights, path, is_folder);
    }
    if (error || !rights.attributes.lpSecurityDescriptor) {
        return error;
    }
    return write_list(path, &rights.list, false);
}

bool private_is_exposed(const char *path) {
    union user user;
    if (!user_find(GetCurrentProcess(), &user)) {
        return false;
    }
    ACL *list = NULL;
    PSECURITY_DESCRIPTOR descriptor = read_list(path, &list);
    bool exposed = descriptor && !list;
    ACCESS_ALLOWED_ACE *entry = NULL;
    for (DWORD i = 0; !exposed && (entry = entry_at(list, i)); i++) {
        exposed = entry->Header.AceType == ACCESS_ALLOWED_ACE_TYPE &&
                  entry->Mask & (FILE_READ_DATA | FILE_WRITE_DATA) &&
                  is_stranger(&entry->SidStart, &user);
    }
    LocalFree(descriptor);
    return exposed;
}

void private_copy_list(const char *from, const char *to) {
    ACL *list = NULL;
    PSECURITY_DESCRIPTOR descriptor = read_list(from, &list);
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    DWORD revision = 0;
    if (list && GetSecurityDescriptorControl(descriptor, &control, &revision)) {
        write_list(to, list, !(control & SE_DACL_PROTECTED));
    }
    LocalFree(descriptor);
}
