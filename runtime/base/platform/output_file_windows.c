#include "base/platform/files_windows.h"
#include "base/platform/output_file.h"

#include <stdio.h>
#include <wchar.h>

enum { MOST_ATTEMPTS = 1000, MOST_RENAMES = 10, RENAME_WAIT_MS = 20 };

_Static_assert(MOST_PATH_UNITS * sizeof(wchar_t) <= MOST_PATH_BYTES, "an OutputFile is too small");

static wchar_t *target_of(OutputFile *file) { return (wchar_t *)file->target; }
static wchar_t *partial_of(OutputFile *file) { return (wchar_t *)file->partial; }

static bool fail_with(OutputFile *file, const char *reason)
{
    output_file_abandon(file);
    (void)snprintf(file->failure, sizeof file->failure, "cannot write %.350s: %s", file->given, reason);
    return false;
}

static bool fail(OutputFile *file, DWORD code)
{
    char reason[128];
    windows_error_text(code, reason, sizeof reason);
    return fail_with(file, reason);
}

/* Checks that the file in the target's place may be replaced, and follows it if it is a link. Returns 0 or a code. */
static DWORD find_old_file(wchar_t *target)
{
    const DWORD attributes = GetFileAttributesW(target);
    if (attributes == INVALID_FILE_ATTRIBUTES) return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : GetLastError();
    if (windows_is_folder(attributes)) return IS_A_FOLDER;
    if (attributes & FILE_ATTRIBUTE_READONLY) return ERROR_ACCESS_DENIED;
    if (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) return 0;
    HANDLE old = CreateFileW(target, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (old == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : GetLastError();
    const DWORD length = GetFinalPathNameByHandleW(old, target, MOST_PATH_UNITS, FILE_NAME_NORMALIZED);
    const DWORD code = length == 0 ? GetLastError() : length >= MOST_PATH_UNITS ? ERROR_FILENAME_EXCED_RANGE : 0;
    CloseHandle(old);
    return code;
}

static DWORD create_partial(OutputFile *file)
{
    wchar_t *partial = wcscpy(partial_of(file), target_of(file));
    wchar_t *name = wcsrchr(partial, L'\\') + 1;
    if (!*name) return ERROR_PATH_NOT_FOUND;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        char text[64];
        (void)snprintf(text, sizeof text, ".throng-%lu-%d.partial", GetCurrentProcessId(), attempt);
        if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, name, (int)(partial + MOST_PATH_UNITS - name))) break;
        HANDLE handle = CreateFileW(partial, GENERIC_WRITE, 0, NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
        file->handle = (intptr_t)handle;
        file->is_open = handle != INVALID_HANDLE_VALUE;
        if (file->is_open) return 0;
        if (GetLastError() != ERROR_FILE_EXISTS) break;
    }
    return GetLastError();
}

bool output_file_open(OutputFile *file, const char *path)
{
    if (snprintf(file->given, sizeof file->given, "%s", path) >= MOST_PATH_BYTES)
        return fail(file, ERROR_FILENAME_EXCED_RANGE);
    DWORD code = windows_path(path, target_of(file));
    /* Names such as NUL and CON lead there. */
    if (!code && wcsncmp(target_of(file), L"\\\\.\\", 4) == 0) return fail_with(file, "it is not an ordinary file");
    if (!code) code = find_old_file(target_of(file));
    if (!code) code = create_partial(file);
    return !code || fail(file, code);
}

bool output_file_write(OutputFile *file, const uint8_t *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        const DWORD wanted = count - done < MOST_BYTES_A_CALL ? (DWORD)(count - done) : MOST_BYTES_A_CALL;
        DWORD written = 0;
        if (!WriteFile(windows_handle(file->handle), bytes + done, wanted, &written, NULL))
            return fail(file, GetLastError());
        done += written;
    }
    return true;
}

/* Windows replaces no file that is open, and virus scanners and indexers open each new one for a moment. */
static DWORD rename_partial(OutputFile *file)
{
    for (int attempt = 1;; attempt++) {
        if (MoveFileExW(partial_of(file), target_of(file), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return 0;
        const DWORD code = GetLastError();
        if (code != ERROR_SHARING_VIOLATION && code != ERROR_ACCESS_DENIED) return code;
        if (attempt == MOST_RENAMES) return code;
        Sleep(RENAME_WAIT_MS);
    }
}

bool output_file_commit(OutputFile *file)
{
    /* Some file systems report a full disk only now. Others cannot flush at all. */
    if (!FlushFileBuffers(windows_handle(file->handle)) && GetLastError() != ERROR_INVALID_FUNCTION)
        return fail(file, GetLastError());
    CloseHandle(windows_handle(file->handle));
    file->is_open = false;
    const DWORD code = rename_partial(file);
    if (!code) return true;
    DeleteFileW(partial_of(file));
    if (code == ERROR_ACCESS_DENIED) return fail_with(file, "another program has it open, or it may not be changed");
    return fail(file, code);
}

void output_file_abandon(OutputFile *file)
{
    if (!file->is_open) return;
    CloseHandle(windows_handle(file->handle));
    DeleteFileW(partial_of(file));
    file->is_open = false;
}
