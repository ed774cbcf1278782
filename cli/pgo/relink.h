/* Tries a link flag without a whole build, by repeating the commands that linked the programs.
 *
 * A build may do more to a program than link it, or delete its objects. So this is trusted only if
 * repeating the commands as they were gives each program again, byte for byte. */
#ifndef EW_CLI_PGO_RELINK_H
#define EW_CLI_PGO_RELINK_H

#include "cli/pgo/snapshots.h"

struct ew_relinker {
    struct ew_stage *stage;
    struct ew_shelf *shelf;
    ew_snapshot built;
    const struct ew_activity **links; /* for each file of `built`; NULL for a library */
    double deadline;                  /* as of ew_now_seconds */
};

/* Fills in `links`, and returns whether they can be trusted. The tree must hold `run`. */
bool ew_relinker_prepare(struct ew_relinker *relinker, const struct ew_build_run *run,
                         ew_strings flags);

int ew_relink(const struct ew_relinker *relinker, ew_strings flags, ew_snapshot *snapshot);

#endif
