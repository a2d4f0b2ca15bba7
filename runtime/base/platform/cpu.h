/* What the processor can do, and its hint for spin loops. */
#ifndef THRONG_PLATFORM_CPU_H
#define THRONG_PLATFORM_CPU_H

#include <stdbool.h>

#if defined(__x86_64__)
/* Each with the other extensions that its kernels are compiled for. */
static inline bool cpu_has_avx2(void) { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"); }

static inline bool cpu_has_avx512(void)
{
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("bmi");
}
#endif

static inline void cpu_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
