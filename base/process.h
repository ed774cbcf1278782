#ifndef EW_BASE_PROCESS_H
#define EW_BASE_PROCESS_H

#include "base/bytes.h"

/* Runs a program from PATH, without a shell, and collects its standard output.
 * Returns whether it ran and succeeded. */
bool ew_process_output(struct ew_arena *arena, const char *const *arguments,
                       struct ew_bytes *output);

#endif
