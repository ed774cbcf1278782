/* Branches whose two ways meet again at once, after at most one plain block each. They are the ones
 * that could be selects instead. Probes in an arm do not count. */
#ifndef EW_IR_DIAMOND_H
#define EW_IR_DIAMOND_H

#include "ir/graph.h"

struct ew_diamond {
    /* By the branch's successor. */
    uint32_t edge[2];
    uint32_t arm[2]; /* EW_NONE where the edge goes straight to the join */
    uint32_t join;
    /* In both arms together. Each operation could run on either way without harm, and each access
     * is a plain load or store of a scalar. */
    unsigned operations, accesses;
};

/* False if block `b` does not end in such a branch, or if the arms are long. */
bool ew_diamond_at(const struct ew_ir_graph *graph, uint32_t b, struct ew_diamond *diamond);

#endif
