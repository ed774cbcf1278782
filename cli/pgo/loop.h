/* The stages of `edgewise pgo`, in their order. */
#ifndef EW_CLI_PGO_LOOP_H
#define EW_CLI_PGO_LOOP_H

#include "cli/pgo/options.h"

/* Returns an exit status, or -1. At a signal, it ends this process. */
int ew_pgo_run(struct ew_arena *arena, const struct ew_pgo_options *options,
               struct ew_error *error);

#endif
