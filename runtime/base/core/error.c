#include "base/core/error.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void error_write(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)format_text(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}

void error_blame_memory(Error *error) { *error = (Error){"out of memory", true}; }

void error_prefix(Error *error, const char *format, ...)
{
    const Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    (void)format_text(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    const size_t used = strlen(error->text);
    (void)snprintf(error->text + used, sizeof error->text - used, "%s", cause.text);
}

/* A whole number keeps every digit, or one just past a limit would look like the limit. */
static int digits_of(double number) { return number == floor(number) && fabs(number) < 1e15 ? 15 : 6; }

ThrongStatus check_number(Error *error, const char *key, double value, double low, double high)
{
    if (isnan(value)) return FAIL(error, THRONG_ERROR_INVALID, "%s: must be a number, not nan", key);
    if (isinf(value)) return FAIL(error, THRONG_ERROR_INVALID, "%s: must be finite, not %g", key, value);
    if (value >= low && value <= high) return THRONG_OK;
    if (isinf(high)) return FAIL(error, THRONG_ERROR_INVALID, "%s: must be at least %g, not %g", key, low, value);
    return FAIL(error, THRONG_ERROR_INVALID, "%s: must be from %.*g to %.*g, not %.*g", key, digits_of(low), low,
                digits_of(high), high, digits_of(value), value);
}
