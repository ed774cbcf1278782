#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void ew_error_set(struct ew_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void ew_warn(const char *format, ...)
{
    struct ew_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "edgewise: warning: %s\n", warning.message);
}
