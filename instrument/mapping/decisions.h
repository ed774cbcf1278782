/* Finds a function's decisions, and counts their test vectors for MC/DC.
 *
 * Clang's own MC/DC changes the code that it generates, and leaves out a decision inside another's
 * operand. So decisions are found here, by following each condition's edges through the blocks that
 * clang makes for && and ||. It must have kept their names.
 *
 * Most vectors end in an edge that no other vector ends in, and need no further probe. For the
 * rest, a variable holds the number of the path so far. */
#ifndef EW_INSTRUMENT_MAPPING_DECISIONS_H
#define EW_INSTRUMENT_MAPPING_DECISIONS_H

#include "instrument/mapping/mapper.h"

/* An edge that needs code: one on which a condition of a decision has some value. */
struct ew_path_step {
    uint32_t decision, condition, edge;
    bool value;
};
typedef EW_VECTOR(struct ew_path_step) ew_path_steps;

/* Adds the mapping's decisions. The branches must be mapped already. */
ew_path_steps ew_map_decisions(struct ew_mapper *mapper);

#endif
