#define _DEFAULT_SOURCE /* NOLINT: for madvise */
#include "base/platform/system.h"

#include <locale.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <dlfcn.h>
#include <xlocale.h>

/* What the linker's `-z nodelete` does on Linux. */
__attribute__((constructor)) static void stay_loaded(void)
{
    static const char inside = 0;
    Dl_info library;
    if (dladdr(&inside, &library))
        (void)dlopen(library.dli_fname, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
}
#endif

static double milliseconds_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

double clock_milliseconds(void) { return milliseconds_of(CLOCK_MONOTONIC); }
double clock_thread_milliseconds(void) { return milliseconds_of(CLOCK_THREAD_CPUTIME_ID); }

void pages_advise_huge(const void *start, size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t before = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    if (size > HUGE_PAGE_BYTES) (void)madvise((char *)start - before, size + before, MADV_HUGEPAGE);
#else
    (void)start;
    (void)size;
#endif
}

int format_text(char *text, size_t size, const char *format, va_list arguments)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const locale_t hosts = uselocale(plain); /* for this thread alone; given none, it only asks */
    const int length = vsnprintf(text, size, format, arguments);
    uselocale(hosts);
    if (plain) freelocale(plain);
    return length;
}
