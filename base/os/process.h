/* Running other programs, from PATH and without a shell. */
#ifndef EW_BASE_OS_PROCESS_H
#define EW_BASE_OS_PROCESS_H

#include "base/bytes.h"

#include <sys/types.h>

/* Starts a program with standard output on `out` and standard error on `errors`; -1 inherits ours.
 * Returns -1 with `errno` set if it cannot start. */
pid_t ew_process_start(const char *const *arguments, int out, int errors);

/* Returns the status as waitpid reports it. */
int ew_process_wait(pid_t child);

/* Each runs a program and returns whether it succeeded. The first collects its standard output, and
 * the second its standard error too; the third passes each line of the output to `take`. */
bool ew_process_output(struct ew_arena *arena, const char *const *arguments,
                       struct ew_bytes *output);
bool ew_process_all_output(struct ew_arena *arena, const char *const *arguments,
                           struct ew_bytes *output);
bool ew_process_lines(const char *const *arguments, void (*take)(void *context, char *line),
                      void *context);

#endif
