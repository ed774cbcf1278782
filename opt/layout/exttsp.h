/* Block placement by the extended travelling salesman score (Newell and Pupyrev, 2020).
 *
 * An edge earns its count if it falls through, and a tenth of that, fading with distance,
 * if it is a short jump. Every block starts as a chain of its own. The two chains whose
 * merger gains most are merged, one of them perhaps cut in two around the other, until
 * nothing is gained; what is left is ordered by density.
 *
 * Cost: near O(edges log edges), because chains stop growing at a fixed length. */
#ifndef EW_OPT_LAYOUT_EXTTSP_H
#define EW_OPT_LAYOUT_EXTTSP_H

#include "opt/layout/machine.h"

/* Reorders `order`, which lists some of the blocks, the entry first. The entry stays first. */
void ew_exttsp_place(const struct ew_machine_function *function, uint32_t *order, uint32_t count);

double ew_exttsp_score(const struct ew_machine_function *function, const uint32_t *order,
                       uint32_t count);

#endif
