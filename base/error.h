/* Errors in users' input. A function that can fail returns 0 or -1 and fills `struct ew_error` with
 * the file, what is wrong and, if known, how to fix it. Only a command's `main` prints it. */
#ifndef EW_BASE_ERROR_H
#define EW_BASE_ERROR_H

#include <stdbool.h>

struct ew_error {
    char message[4608]; /* room for the longest path and a sentence or two */
};

void ew_error_set(struct ew_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sets the message and yields -1. */
#define ew_fail(error, ...) (ew_error_set((error), __VA_ARGS__), -1)

/* Prints one line to standard error, for something that does not stop the work. */
void ew_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

void ew_print_error(const char *program, const struct ew_error *error);

/* Whether `fd` is a terminal and NO_COLOR is not set. */
bool ew_wants_colour(int fd);

#endif
