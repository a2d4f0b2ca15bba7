/* Picks among the builds of a *_wide.c file at run time. */
#ifndef THRONG_SIMD_BACKEND_H
#define THRONG_SIMD_BACKEND_H

#include "base/platform/cpu.h"
#include "throng.h"

enum { LANES = 8, PAIR_LANES = 2 * LANES };

/* WIDE_DECLARE names every build of a function, given its type; WIDE_PICK chooses one. */
#if defined(__x86_64__)
#define WIDE_DECLARE(Type, name) Type name##_scalar, name##_sse2, name##_avx2, name##_avx512
#define WIDE_PICK(simd, name)                                                                                          \
    ((simd) == THRONG_SIMD_AVX512 ? name##_avx512                                                                      \
     : (simd) == THRONG_SIMD_AVX2 ? name##_avx2                                                                        \
     : (simd) == THRONG_SIMD_SSE2 ? name##_sse2                                                                        \
                                  : name##_scalar)
#elif defined(__aarch64__)
#define WIDE_DECLARE(Type, name) Type name##_scalar, name##_neon
#define WIDE_PICK(simd, name) ((simd) == THRONG_SIMD_NEON ? name##_neon : name##_scalar)
#else
#define WIDE_DECLARE(Type, name) Type name##_scalar
#define WIDE_PICK(simd, name) ((void)(simd), name##_scalar)
#endif

static inline bool backend_available(ThrongSimd simd)
{
#if defined(__x86_64__)
    if (simd == THRONG_SIMD_AVX512) return cpu_has_avx512();
    if (simd == THRONG_SIMD_AVX2) return cpu_has_avx2();
    if (simd == THRONG_SIMD_SSE2) return true;
#elif defined(__aarch64__)
    if (simd == THRONG_SIMD_NEON) return true;
#endif
    return simd == THRONG_SIMD_SCALAR;
}

static inline ThrongSimd backend_best(void)
{
    if (backend_available(THRONG_SIMD_NEON)) return THRONG_SIMD_NEON;
    if (backend_available(THRONG_SIMD_AVX512)) return THRONG_SIMD_AVX512;
    if (backend_available(THRONG_SIMD_AVX2)) return THRONG_SIMD_AVX2;
    return backend_available(THRONG_SIMD_SSE2) ? THRONG_SIMD_SSE2 : THRONG_SIMD_SCALAR;
}

#endif
