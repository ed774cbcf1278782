#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void ew_error_set(struct ew_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

bool ew_wants_colour(int fd)
{
    const char *no_colour = getenv("NO_COLOR");
    return isatty(fd) && !(no_colour && *no_colour);
}

static void print(const char *program, const char *colour, const char *kind, const char *message)
{
    bool coloured = ew_wants_colour(STDERR_FILENO);
    fprintf(stderr, "%s: %s%s:%s %s\n", program, coloured ? colour : "", kind,
            coloured ? "\033[m" : "", message);
}

void ew_print_error(const char *program, const struct ew_error *error)
{
    print(program, "\033[1;31m", "error", error->message);
}

void ew_warn(const char *format, ...)
{
    struct ew_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    print("edgewise", "\033[1;35m", "warning", warning.message);
}
