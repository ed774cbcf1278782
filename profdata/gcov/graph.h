/* A gcov function's graph, with the counts of all its blocks and arcs.
 *
 * Counts wrap rather than clamp at 0: where threads raced, gcov shows negative ones. */
#ifndef EW_PROFDATA_GCOV_GRAPH_H
#define EW_PROFDATA_GCOV_GRAPH_H

#include "cfg/graph.h"
#include "profdata/gcov/notes.h"

enum ew_arc_kind {
    EW_ARC_BRANCH,
    EW_ARC_UNCONDITIONAL, /* its block's only arc that is not fake */
    EW_ARC_CALL,          /* fake: taken when a call does not return */
};

struct ew_arc_facts {
    uint8_t kind; /* an ew_arc_kind */
    bool fake, falls_through, throws;
};

struct ew_gcov_graph {
    struct ew_cfg cfg; /* a block's arcs are in order of their targets */
    struct ew_arc_facts *arcs;
    uint64_t *arc_count, *block_count;
    bool *exceptional; /* by block: only an exception leads there */
};

/* Derives all counts from the counted arcs, and fails if they do not determine the rest. `path` is
 * for the message. */
int ew_gcov_solve(struct ew_arena *arena, struct ew_arena *scratch, const struct ew_gcov_unit *unit,
                  const struct ew_gcov_function *function, struct ew_gcov_graph *graph,
                  const char *path, struct ew_error *error);

#endif
