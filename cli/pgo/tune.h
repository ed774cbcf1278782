/* edgewise pgo --tune: builds the candidates, races them, and keeps what is faster beyond noise. */
#ifndef EW_CLI_PGO_TUNE_H
#define EW_CLI_PGO_TUNE_H

#include "cli/pgo/flags.h"
#include "cli/pgo/options.h"
#include "cli/pgo/stage.h"

/* The tree must hold `run`, which followed `plan`. Adds what is kept to the plan, and prints what
 * it gained and cost. The tree is left with some candidate in it, and must be built again. */
int ew_tune(struct ew_stage *stage, const struct ew_pgo_options *options,
            const struct ew_build_run *run, struct ew_build_plan *plan);

#endif
