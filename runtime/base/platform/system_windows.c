#include "base/platform/system.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

/* What the linker's `-z nodelete` does on Linux. */
__attribute__((constructor)) static void stay_loaded(void)
{
    static const wchar_t inside = 0;
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, &inside, &module);
}

double clock_milliseconds(void)
{
    LARGE_INTEGER now;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart * 1e3 / (double)frequency.QuadPart;
}

double clock_thread_milliseconds(void) { return clock_milliseconds(); }

/* Large pages need a privilege that games lack. */
void pages_advise_huge(const void *start, size_t size)
{
    (void)start;
    (void)size;
}

/* How long the text is that the first `count` bytes of the format make. */
static size_t length_of_part(const char *format, size_t count, va_list arguments)
{
    char part[1024];
    (void)snprintf(part, sizeof part, "%.*s", (int)count, format);
    va_list copy;
    va_copy(copy, arguments);
    const int length = vsnprintf(NULL, 0, part, copy);
    va_end(copy);
    return length < 0 ? 0 : (size_t)length;
}

/* msvcrt has no locale for one thread alone, so the text is made in the host's, and its numbers are then mended. */
int format_text(char *text, size_t size, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    const int length = vsnprintf(text, size, format, copy);
    va_end(copy);
    const char point = *localeconv()->decimal_point;
    if (point == '.') return length;
    for (const char *start = strchr(format, '%'); start;) {
        const char *letter = start + 1 + strspn(start + 1, "-+ #0123456789.*lz");
        if (strchr("efg", *letter)) {
            const size_t end = length_of_part(format, (size_t)(letter + 1 - format), arguments);
            for (size_t i = length_of_part(format, (size_t)(start - format), arguments); i < end && i < size; i++)
                if (text[i] == point) text[i] = '.';
        }
        start = strchr(letter + 1, '%');
    }
    return length;
}
