/* A host whose floating-point mode is not the default. */
#define _GNU_SOURCE /* NOLINT: for feenableexcept */
#include "support/tour.h"

#include <fenv.h>

static uint64_t digest_of_every_leg(void)
{
    uint64_t digest = 0;
    for (Leg leg = 0; leg < LEG_COUNT; leg++) {
        Ledger ledger = ledger_open();
        Tour tour = {.leg = leg, .threads = 3, .ledger = &ledger};
        tour_play(&tour);
        digest = digest * 31 + tour.digest;
    }
    return digest;
}

START_TEST(the_hosts_rounding_does_not_matter_and_stays)
{
    const uint64_t expected = digest_of_every_leg();
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (int32_t i = 0; i < LENGTH(modes); i++) {
        fesetround(modes[i]);
        ck_assert_uint_eq(digest_of_every_leg(), expected);
        volatile double one = 1;
        ck_assert(modes[i] == FE_UPWARD ? one + 1e-30 > 1 : one - 1e-30 < 1);
    }
    fesetround(FE_TONEAREST);
}
END_TEST

/* As a library built with -ffast-math does to the whole process. */
static void flush_denormals(void)
{
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040U);
#elif defined(__aarch64__)
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr\n orr %0, %0, #(1 << 24)\n msr fpcr, %0" : "=&r"(mode));
#endif
}

START_TEST(flushing_denormals_does_not_matter_and_stays)
{
    const uint64_t expected = digest_of_every_leg();
    flush_denormals();
    ck_assert_uint_eq(digest_of_every_leg(), expected);
    volatile float tiny = 1e-30F;
    ck_assert(tiny * 1e-10F == 0);
    fesetenv(FE_DFL_ENV);
}
END_TEST

static void trap_on_everything(void)
{
    feclearexcept(FE_ALL_EXCEPT);
#if defined(__GLIBC__)
    feenableexcept(FE_ALL_EXCEPT);
#elif defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~0x1EBFU);
#else
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr\n orr %0, %0, #(0x1F << 8)\n msr fpcr, %0" : "=&r"(mode));
#endif
}

/* Any call that computes outside the default mode dies here of SIGFPE. */
START_TEST(nothing_traps_in_a_host_that_traps_on_everything)
{
    const uint64_t expected = digest_of_every_leg();
    trap_on_everything();
    const uint64_t digest = digest_of_every_leg();
    fesetenv(FE_DFL_ENV);
    ck_assert_uint_eq(digest, expected);
}
END_TEST

SUITE("host", the_hosts_rounding_does_not_matter_and_stays, flushing_denormals_does_not_matter_and_stays,
      nothing_traps_in_a_host_that_traps_on_everything)
