/* Hints that bring memory into the cache before it is needed. */
#ifndef THRONG_CORE_PREFETCH_H
#define THRONG_CORE_PREFETCH_H

#include <stddef.h>

/* Starts to bring a line into the nearest cache, since some processors ignore the weaker hints. GCC takes a function
 * that does nothing but __builtin_prefetch to have no effect, and drops its calls; the empty statement is an effect. */
static inline __attribute__((always_inline)) void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

/* For a line that another core may hold. Older x86-64 processors pass over the instruction. */
static inline __attribute__((always_inline)) void prefetch_to_write(const void *address)
{
#if defined(__x86_64__)
    __asm__ volatile("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
    __asm__ volatile("");
#endif
}

static inline __attribute__((always_inline)) void prefetch_bytes(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += 64) prefetch((const char *)start + at);
    prefetch((const char *)start + size - 1);
}

#endif
