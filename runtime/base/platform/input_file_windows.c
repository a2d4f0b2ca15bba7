#include "base/platform/files_windows.h"
#include "base/platform/input_file.h"

#include <stdio.h>

static bool fail(InputFile *file, DWORD code)
{
    windows_error_text(code, file->failure, sizeof file->failure);
    return false;
}

bool input_file_open(InputFile *file, const char *path)
{
    wchar_t wide[MOST_PATH_UNITS];
    DWORD code = windows_path(path, wide);
    if (code) return fail(file, code);
    /* Shared in every way, or an editor could not save a scene at the moment that it is being read. */
    HANDLE handle = CreateFileW(wide, GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        code = GetLastError();
        return fail(file, windows_is_folder(GetFileAttributesW(wide)) ? IS_A_FOLDER : code);
    }
    LARGE_INTEGER size;
    file->handle = (intptr_t)handle;
    file->size = GetFileType(handle) == FILE_TYPE_DISK && GetFileSizeEx(handle, &size) ? size.QuadPart : -1;
    return true;
}

bool input_file_read(InputFile *file, void *bytes, size_t room, size_t *out_count)
{
    DWORD count = 0;
    const DWORD wanted = room < MOST_BYTES_A_CALL ? (DWORD)room : MOST_BYTES_A_CALL;
    const bool done = ReadFile(windows_handle(file->handle), bytes, wanted, &count, NULL);
    *out_count = count;
    return done || GetLastError() == ERROR_BROKEN_PIPE || fail(file, GetLastError()); /* which is how a pipe ends */
}

void input_file_close(const InputFile *file) { CloseHandle(windows_handle(file->handle)); }

void folder_visit(const char *path, void (*visit)(void *context, const char *name), void *context)
{
    char text[3 * MOST_PATH_UNITS]; /* a unit takes up to three bytes */
    wchar_t pattern[MOST_PATH_UNITS];
    if (snprintf(text, sizeof text, "%s/*", path) >= (int)sizeof text || windows_path(text, pattern)) return;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) return;
    do {
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, text, sizeof text, NULL, NULL)) visit(context, text);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}
