/* The checks that make a command exit with EW_EXIT_GATE. Each says why on standard error. */
#ifndef EW_CLI_GATES_H
#define EW_CLI_GATES_H

#include "profdata/tools/match_report.h"

/* The exit status when a result is below what an option demands. */
enum { EW_EXIT_GATE = 3 };

/* For the commands that fail on a profile that lacks counts. */
#define EW_ALLOW_LOSSES_OPTION(key, group)                                                         \
    {"allow-lost-counts",                                                                          \
     (key),                                                                                        \
     NULL,                                                                                         \
     0,                                                                                            \
     "Do not fail because the profile is known to lack counts",                                    \
     (group)}

/* Returns 0 if `losses` is empty. */
int ew_gate_on_losses(unsigned losses);

struct ew_match_report {
    uint64_t top;      /* how many of the functions that did not match exactly to list */
    double fail_under; /* the least percentage that must be exact or recovered */
    bool json;
};

/* Prints how much of a profile a build could use. Returns 0, EW_EXIT_GATE or -1. */
int ew_report_matches(struct ew_arena *arena, const struct ew_profile *profile,
                      ew_found_journals found, struct ew_match_report report,
                      struct ew_error *error);

#endif
