/* Chooses each loop's bottom block: the one that jumps back to the top.
 *
 *     head: if (done) goto out;          goto head;
 *     body: ...                 =>  body: ...
 *           goto head;              head: if (!done) goto body;
 *     out:                          out:
 *
 * Where a loop's blocks are contiguous, the rotation of them with the fewest taken jumps under the
 * profile is chosen. Cost: O(blocks x nesting). */
#ifndef EW_OPT_LAYOUT_BOTTOMS_H
#define EW_OPT_LAYOUT_BOTTOMS_H

#include "opt/layout/machine.h"

/* Rotates the loops within `order`. The first block stays first. */
void ew_choose_loop_bottoms(const struct ew_machine_function *function, uint32_t *order,
                            uint32_t count);

#endif
