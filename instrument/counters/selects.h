/* Branches that would have become selects, had there been no probes in their arms.
 *
 *     if (c) { count++; x = a; }      count += c;
 *                                 =>  x = c ? a : x;
 *
 * Such a branch is often unpredictable, so keeping it would cost far more than the count. */
#ifndef EW_INSTRUMENT_COUNTERS_SELECTS_H
#define EW_INSTRUMENT_COUNTERS_SELECTS_H

#include "ir/diamond.h"

/* For each block and edge of an arm: the edge by which the branch enters that arm. Else EW_NONE. */
struct ew_select_arms {
    uint32_t *of_block, *of_edge;
};

struct ew_select_arms ew_select_arms_find(struct ew_arena *arena, const struct ew_ir_graph *graph);

#endif
