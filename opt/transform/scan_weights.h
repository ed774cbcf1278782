/* Branch weights for a loop whose idle trips will be skipped. Its own blocks lose the flow of those
 * trips, so that later passes see a loop that seldom goes round, with the same exits as before. */
#ifndef EW_OPT_TRANSFORM_SCAN_WEIGHTS_H
#define EW_OPT_TRANSFORM_SCAN_WEIGHTS_H

#include "opt/transform/scan_loop.h"

/* The share of wide loads that do not cross a page. */
#define EW_NEARLY_ALWAYS 0.996

struct ew_scan_odds {
    double all_pass;       /* all the lanes are idle */
    double exits_directly; /* what stops the scan leads to its `join` */
};

struct ew_scan_odds ew_scan_reweigh(struct ew_job *job, const struct ew_ir_graph *graph,
                                    const struct ew_scan *scan);

#endif
