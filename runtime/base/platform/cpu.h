/* What the processor can do, and its hint for spin loops. */
#ifndef THRONG_PLATFORM_CPU_H
#define THRONG_PLATFORM_CPU_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)
#include <cpuid.h>

/* Whether the system saves these `registers` (bits of XCR0), and the processor has these `features` (of CPUID leaf 7).
 * A virtual machine takes microseconds to answer, so keep this out of loops. */
static inline bool cpu_has(uint32_t registers, uint32_t features)
{
    uint32_t eax;
    uint32_t ebx;
    uint32_t ecx;
    uint32_t edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & bit_OSXSAVE) || !(ecx & bit_AVX)) return false;
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    if ((eax & registers) != registers) return false;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & features) == features;
}

enum { CPU_YMM_REGISTERS = 0x06, CPU_ZMM_REGISTERS = 0xE6 };

/* Each with the other extensions that its kernels are compiled for. */
static inline bool cpu_has_avx2(void) { return cpu_has(CPU_YMM_REGISTERS, bit_AVX2 | bit_BMI); }

static inline bool cpu_has_avx512(void)
{
    return cpu_has(CPU_ZMM_REGISTERS,
                   bit_AVX2 | bit_BMI | bit_AVX512F | bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW | bit_AVX512CD);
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
