/* A host may flush denormals, round another way or trap on exceptions. The library computes in the processor's default
 * mode whatever the host's is, so that its bits are the same. A task does the same on the thread that runs it. */
#ifndef THRONG_PLATFORM_FLOAT_MODE_H
#define THRONG_PLATFORM_FLOAT_MODE_H

#include <stdint.h>

#if defined(__x86_64__)

typedef uint32_t FloatMode; /* MXCSR, whose low six bits only tell what has happened */

enum { FLOAT_MODE_DEFAULT = 0x1F80, FLOAT_MODE_HISTORY = 0x3F };

static inline FloatMode float_mode_read(void)
{
    FloatMode mode;
    __asm__ volatile("stmxcsr %0" : "=m"(mode));
    return mode;
}

static inline void float_mode_write(FloatMode mode) { __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory"); }

#elif defined(__aarch64__)

typedef uint64_t FloatMode; /* FPCR */

enum { FLOAT_MODE_DEFAULT = 0, FLOAT_MODE_HISTORY = 0 };

static inline FloatMode float_mode_read(void)
{
    FloatMode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void float_mode_write(FloatMode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }

#else /* portable C reaches only the rounding */

#include <fenv.h>

typedef unsigned FloatMode;

enum { FLOAT_MODE_DEFAULT = FE_TONEAREST, FLOAT_MODE_HISTORY = 0 };

static inline FloatMode float_mode_read(void) { return (FloatMode)fegetround(); }
static inline void float_mode_write(FloatMode mode) { (void)fesetround((int)mode); }

#endif

/* Returns the host's mode. Writing the register stalls the processor, so a host in the default mode is spared it. */
static inline FloatMode float_mode_enter(void)
{
    const FloatMode host = float_mode_read();
    if ((host & ~(FloatMode)FLOAT_MODE_HISTORY) == FLOAT_MODE_DEFAULT) return FLOAT_MODE_DEFAULT;
    float_mode_write(FLOAT_MODE_DEFAULT);
    return host;
}

static inline void float_mode_leave(const FloatMode *host)
{
    if (*host != FLOAT_MODE_DEFAULT) float_mode_write(*host);
}

/* The first line of a task, or of a public function that computes. It lasts until the function returns. */
#define USE_DEFAULT_FLOAT_MODE()                                                                                       \
    __attribute__((cleanup(float_mode_leave), unused)) const FloatMode host_float_mode = float_mode_enter()

#endif
