/* The layout of one function: the cold split, then placement, then loop bottoms. */
#ifndef EW_OPT_LAYOUT_ARRANGE_H
#define EW_OPT_LAYOUT_ARRANGE_H

#include "opt/layout/machine.h"

struct ew_layout_steps {
    bool split, place, choose_bottoms;
};

/* Returns the blocks that stay in the function, in order; those left out go to its cold part.
 * Returns an empty list if the back end's own layout is as good. */
ew_ids ew_arrange(struct ew_arena *arena, const struct ew_machine_function *function,
                  struct ew_layout_steps steps);

#endif
