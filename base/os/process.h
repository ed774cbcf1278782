/* Running other programs, from PATH and without a shell. */
#ifndef EW_BASE_OS_PROCESS_H
#define EW_BASE_OS_PROCESS_H

#include "base/bytes.h"

#include <sys/types.h>

/* Its standard output goes to `out` and its errors to `errors`; -1 leaves either as ours. Returns
 * -1 with `errno` set if it cannot start. */
pid_t ew_process_start(const char *const *arguments, int out, int errors);

/* As waitpid gives it. */
int ew_process_wait(pid_t child);

/* Both return whether it ran and succeeded. The first collects its standard output, and the second
 * hands it over line by line. */
bool ew_process_output(struct ew_arena *arena, const char *const *arguments,
                       struct ew_bytes *output);
bool ew_process_lines(const char *const *arguments, void (*take)(void *context, char *line),
                      void *context);

#endif
