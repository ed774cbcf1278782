/* The changes to an optimized build that its profile, heap record and journal suggest. */
#ifndef EW_CLI_PGO_CANDIDATES_H
#define EW_CLI_PGO_CANDIDATES_H

#include "cli/pgo/options.h"
#include "cli/pgo/snapshots.h"

struct ew_candidate {
    const char *flag;
    const char *group; /* of those that exclude each other */
    const char *needs; /* what the result then depends on, or NULL */
};
typedef EW_VECTOR(struct ew_candidate) ew_candidates;

/* Each list has the likeliest gains first. Those of the first need only a link. `profile` is an
 * absolute path. */
ew_candidates ew_link_candidates(const struct ew_stage *stage, const char *profile,
                                 ew_snapshot built);
ew_candidates ew_compile_candidates(const struct ew_stage *stage,
                                    const struct ew_pgo_options *options,
                                    const struct ew_build_run *run);

#endif
