/* All that can be checked before the first build. */
#ifndef EW_CLI_PGO_PREFLIGHT_H
#define EW_CLI_PGO_PREFLIGHT_H

#include "cli/pgo/flags.h"
#include "cli/pgo/options.h"
#include "cli/pgo/stage.h"

/* Checks the commands and the profile, takes the directory for this process, and sets up the
 * compilers. Gives the plan for the optimized build, as far as it is known. */
int ew_preflight(const struct ew_stage *stage, const struct ew_pgo_options *options,
                 struct ew_build_plan *plan);

#endif
