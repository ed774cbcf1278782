/* Finds diamonds and triangles: two-way branches whose paths rejoin after at most one simple block
 * each, and which could therefore become selects. Probes in an arm are ignored. */
#ifndef EW_IR_DIAMOND_H
#define EW_IR_DIAMOND_H

#include "ir/graph.h"

struct ew_diamond {
    /* Both arrays are indexed by the branch's successor number. */
    uint32_t edge[2];
    uint32_t arm[2]; /* EW_NONE where the edge goes straight to the join */
    uint32_t join;
    /* Totals for both arms. An operation is safe to speculate; an access is a plain load or store
     * of a scalar. */
    unsigned operations, accesses;
    /* An operation computes in floating point. Run on the way that the source did not take, it
     * could raise an exception, be slow on odd operands, or call the math library. */
    bool has_floating_point;
};

/* False if block `b` does not end in such a branch, or if the arms are long. */
bool ew_diamond_at(const struct ew_ir_graph *graph, uint32_t b, struct ew_diamond *diamond);

#endif
