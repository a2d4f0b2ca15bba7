#include "support/suite.h"

#include <stdlib.h>

enum { SEED_STRIDE = 1000 }; /* as in tests/lua/support/seeds.lua */

uint64_t vary_seed(uint64_t seed)
{
    const char *text = getenv("THRONG_SEED");
    if (!text) return seed;
    char *end = NULL;
    const long long chosen = strtoll(text, &end, 10);
    if (chosen < 1 || *end) ck_abort_msg("THRONG_SEED must be a whole number from 1 up");
    return seed + (uint64_t)(chosen - 1) * SEED_STRIDE;
}

int run_suite(const char *name, const TTest *const *tests)
{
    Suite *suite = suite_create(name);
    /* A case each, so that CK_RUN_CASE picks a single test. */
    for (; *tests; tests++) {
        TCase *single = tcase_create((*tests)->name);
        tcase_add_test(single, *tests);
        suite_add_tcase(suite, single);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
