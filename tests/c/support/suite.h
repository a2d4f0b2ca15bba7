/* The main function of a Check program: end the file with SUITE("name", first_test, second_test, ...). */
#ifndef THRONG_TESTS_SUITE_H
#define THRONG_TESTS_SUITE_H

#include <check.h>

/* `tests` ends with NULL. Returns the exit status. */
int run_suite(const char *name, const TTest *const *tests);

#define SUITE(name, ...)                                                                                               \
    int main(void) { return run_suite(name, (const TTest *const[]){__VA_ARGS__, NULL}); }

#endif
