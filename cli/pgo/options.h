/* What `edgewise pgo` was asked to do. */
#ifndef EW_CLI_PGO_OPTIONS_H
#define EW_CLI_PGO_OPTIONS_H

#include "cli/gates.h"

/* At most one is above 0. */
struct ew_memory_limit {
    uint64_t bytes;
    uint64_t percent; /* of the peak before tuning */
};

struct ew_pgo_options {
    const char *build, *train, *measure; /* shell commands; only the first is always there */
    const char *profile;
    uint64_t runs;
    bool no_lto, verbose, allows_losses, is_partly_trained, restarts;
    struct ew_match_report report;

    bool tunes;
    uint64_t budget_seconds;
    struct ew_memory_limit memory;
    const char *march; /* an instruction set to try, or NULL */
};

#endif
