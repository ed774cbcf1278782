/* How much of a profile a build could use: what `show --match` and `pgo` report. */
#ifndef EW_CLI_MATCHES_H
#define EW_CLI_MATCHES_H

#include "cli/journals.h"
#include "profdata/profile.h"

struct ew_match_report {
    uint64_t top;      /* how many of the functions that did not match exactly to list */
    double fail_under; /* the least percentage that must be exact or recovered */
    bool json;
};

/* Prints the report. Returns 0, or EW_EXIT_GATE if too little matched, or -1. */
int ew_report_matches(struct ew_arena *arena, const struct ew_profile *profile,
                      ew_found_journals found, struct ew_match_report report,
                      struct ew_error *error);

#endif
