/* Which blocks of an edited function are which of the old one.
 *
 * Blocks are paired by anchors that are unique on both sides, from the most telling to the least.
 * Pairs then spread to their neighbours in the graph. What is left is paired in order, between
 * the pairs that lie before and after it in the source.
 *
 * Cost: O(blocks log blocks + edges). */
#ifndef EW_OPT_MATCH_ALIGN_H
#define EW_OPT_MATCH_ALIGN_H

#include "profdata/model/function.h"

struct ew_alignment {
    uint32_t *old_of, *new_of; /* by block of the other side; EW_NONE where there is none */
    /* The share of both sides' blocks, of those that do something, paired with one that does the
     * same. */
    double likeness;
};

struct ew_alignment ew_align(struct ew_arena *arena, const struct ew_function *old,
                             const struct ew_function *new);

/* Whether counts carry over block by block: the graph and the calls are the same, and no blocks
 * have changed places. Constants may differ, as __LINE__ does after a new comment. */
bool ew_is_same_code(const struct ew_function *old, const struct ew_function *new);

#endif
