/* What reading and writing files share on Windows. */
#ifndef THRONG_PLATFORM_FILES_WINDOWS_H
#define THRONG_PLATFORM_FILES_WINDOWS_H

#include <stdbool.h>
#include <stdint.h>
#include <windows.h>

enum { MOST_PATH_UNITS = 2048, MOST_BYTES_A_CALL = 1 << 30 };
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
enum { IS_A_FOLDER = 1 << 29 }; /* an error code; Windows leaves those with this bit to programs */

/* From UTF-8 to the path from the root, in the form that may be longer than MAX_PATH. Returns 0 or an error code. */
DWORD windows_path(const char *path, wchar_t wide[MOST_PATH_UNITS]);

/* The common errors get the words that they have on other systems. */
void windows_error_text(DWORD code, char *text, size_t size);

static inline HANDLE windows_handle(intptr_t handle) { return (HANDLE)handle; } /* NOLINT(performance-no-int-to-ptr) */

static inline bool windows_is_folder(DWORD attributes)
{
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

#endif
