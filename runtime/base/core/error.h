/* The message behind a refused call. */
#ifndef THRONG_CORE_ERROR_H
#define THRONG_CORE_ERROR_H

#include "base/platform/system.h"
#include "throng.h"

typedef struct Error {
    char text[512];
    bool blames_memory; /* a call has failed for lack of it, since its owner last looked */
} Error;

void error_write(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_blame_memory(Error *error);

/* Puts a key's path before the message, so that "cost: ..." becomes "areas.shop.cost: ...". */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Writes the message, and evaluates to the status. */
#define FAIL(error, status, ...) (error_write(error, __VA_ARGS__), (status))
#define FAIL_MEMORY(error) (error_blame_memory(error), THRONG_ERROR_MEMORY)

/* Returns from the calling function unless the call succeeds. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        const ThrongStatus tried = (call);                                                                             \
        if (tried != THRONG_OK) return tried;                                                                          \
    } while (0)

/* Refuses NaN, and anything outside low to high. */
ThrongStatus check_number(Error *error, const char *key, double value, double low, double high);

#endif
