/* Recognizes a scan: a loop most of whose trips are idle. An idle trip tests bytes, steps the
 * induction variables, and leaves nothing else that the next one does not overwrite. What the
 * loop's other trips do does not matter.
 *
 * The likeliest path through the loop must be idle. Other paths join it if they differ only in the
 * class of one byte, as those of `c == ' ' || c == '\n'` do. */
#ifndef EW_OPT_TRANSFORM_SCAN_LOOP_H
#define EW_OPT_TRANSFORM_SCAN_LOOP_H

#include "ir/estimate.h"
#include "opt/transform/scan_tests.h"

/* Edges from the header on, and the share of all trips that take them. */
struct ew_route {
    ew_ids edges;
    double probability;
};
typedef EW_VECTOR(struct ew_route) ew_routes;

struct ew_scan {
    struct ew_estimate estimate; /* of the whole function */
    struct ew_trip trip;         /* the likeliest idle one */
    ew_tests tests;              /* a trip that passes them all is idle */
    ew_routes idle;              /* that of `trip` first */
    int stride;       /* the bytes of a trip: -1, 1, or up to 16 if the loop is unrolled */
    unsigned lanes;   /* how many bytes to test at once; for the caller to choose */
    ew_values stores; /* of `trip`, each to one place */
    bool carries;     /* a trip leaves more than its steps: it stores, or sets another variable */

    /* If it does not matter which copy of an unrolled test fails: the block where their exits meet,
     * the way there from the first copy, with the steps of one byte, and all the ways there. */
    LLVMBasicBlockRef join;
    struct ew_trip first_exit;
    ew_routes exits;
};

static inline double ew_routes_probability(ew_routes routes)
{
    double sum = 0;
    EW_EACH (route, routes)
        sum += route->probability;
    return sum;
}

/* Returns whether the loop is a scan, or looks like one: its likeliest path is short, and branches
 * on bytes that it steps over. `obstacle` is then NULL, or says why it is none. */
bool ew_scan_find(struct ew_arena *arena, const struct ew_ir_graph *graph,
                  struct ew_estimate estimate, uint32_t header, struct ew_scan *scan,
                  const char **obstacle);

#endif
