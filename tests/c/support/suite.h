/* The main function of a Check program: end the file with SUITE("name", first_test, second_test, ...). */
#ifndef THRONG_TESTS_SUITE_H
#define THRONG_TESTS_SUITE_H

#include <check.h>
#include <stdint.h>

/* Every seed that a test chooses goes through this. THRONG_SEED=n shifts it, and 1 shifts none. */
uint64_t vary_seed(uint64_t seed);

/* `tests` ends with NULL. Returns the exit status. */
int run_suite(const char *name, const TTest *const *tests);

#define SUITE(name, ...)                                                                                               \
    int main(void) { return run_suite(name, (const TTest *const[]){__VA_ARGS__, NULL}); }

#endif
