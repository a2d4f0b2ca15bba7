#include "base/platform/files_windows.h"

#include <stdio.h>
#include <wchar.h>

DWORD windows_path(const char *path, wchar_t wide[MOST_PATH_UNITS])
{
    wchar_t given[MOST_PATH_UNITS];
    if (!*path) return ERROR_PATH_NOT_FOUND;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, MOST_PATH_UNITS)) return GetLastError();

    wchar_t full[MOST_PATH_UNITS - sizeof "\\\\?\\UNC"];
    const DWORD length = GetFullPathNameW(given, ARRAYSIZE(full), full, NULL);
    if (length == 0) return GetLastError();
    if (length >= ARRAYSIZE(full)) return ERROR_FILENAME_EXCED_RANGE;

    const bool has_drive = full[1] == L':';
    const bool has_server = !has_drive && wcsncmp(full, L"\\\\?\\", 4) != 0 && wcsncmp(full, L"\\\\.\\", 4) != 0;
    const wchar_t *prefix = has_drive ? L"\\\\?\\" : has_server ? L"\\\\?\\UNC" : L"";
    wcscat(wcscpy(wide, prefix), has_server ? full + 1 : full);
    return 0;
}

static const char *usual_words(DWORD code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH: return "No such file or directory";
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: return "Permission denied";
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return "No space left on device";
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE: return "File name too long";
    case IS_A_FOLDER: return "Is a directory";
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return "another program has it open";
    case ERROR_INVALID_NAME: return "Windows does not allow that name";
    case ERROR_NO_UNICODE_TRANSLATION: return "the path is not UTF-8";
    default: return NULL;
    }
}

void windows_error_text(DWORD code, char *text, size_t size)
{
    const char *words = usual_words(code);
    (void)(words ? snprintf(text, size, "%s", words) : snprintf(text, size, "Windows error %lu", code));
}
