/* Branch probability: for each edge, the chance that its source leaves by it.
 *
 * Where a block's edges have counts, probabilities are proportional to them. Any other block gets
 * static estimates after Ball and Larus (1993): paths that must end in a cold block are avoided,
 * loops keep looping, and the caller's hints decide the rest.
 *
 * Cost: O(blocks + edges). A block's probabilities sum to 1, if it has edges. */
#ifndef EW_CFG_PROBABILITY_H
#define EW_CFG_PROBABILITY_H

#include "cfg/cycles.h"

enum ew_edge_hint {
    EW_NO_HINT,
    EW_UNLIKELY, /* taken when a pointer is null, a number negative, or two values equal */
    EW_RARE,     /* taken by an exception */
};

/* Each array may be NULL. */
struct ew_branch_facts {
    const uint64_t *count;         /* by edge */
    const enum ew_edge_hint *hint; /* by edge */
    const bool *cold;              /* by block: it aborts, throws or calls cold code */
};

double *ew_probability_find(struct ew_arena *arena, const struct ew_cfg *cfg,
                            const struct ew_cycles *cycles, struct ew_branch_facts facts);

#endif
