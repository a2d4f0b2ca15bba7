/* Small services of the operating system: the clock, memory pages and the C locale. */
#ifndef THRONG_PLATFORM_SYSTEM_H
#define THRONG_PLATFORM_SYSTEM_H

#include <stdarg.h>
#include <stddef.h>

/* Since some fixed moment. It never runs backward. */
double clock_milliseconds(void);

/* The processor time of this thread, where the system counts it finely, and otherwise the same clock. */
double clock_thread_milliseconds(void);

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Records that are read in no order miss the TLB far less on huge pages. It is only advice. */
void pages_advise_huge(const void *start, size_t size);

/* MinGW's gcc takes "printf" to mean Microsoft's old one, though its own follows C99. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(gnu_printf, format_index, first_index)))
#else
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#endif

/* vsnprintf, with a decimal point whatever the host's locale. */
int format_text(char *text, size_t size, const char *format, va_list arguments) PRINTF_LIKE(3, 0);

#endif
