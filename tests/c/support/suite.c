#include "support/suite.h"

#include <stdlib.h>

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
