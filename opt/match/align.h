/* Pairs the blocks of an edited function with those of its old version.
 *
 * Blocks are first paired by anchors that are unique on both sides, from the most specific feature
 * to the least. Pairs then spread to their neighbours in the graph. The remaining blocks are paired
 * in source order, within the gaps between existing pairs. Cost: O(blocks log blocks + edges). */
#ifndef EW_OPT_MATCH_ALIGN_H
#define EW_OPT_MATCH_ALIGN_H

#include "profdata/model/function.h"

struct ew_alignment {
    uint32_t *old_of, *new_of; /* by block of the other side; EW_NONE where there is none */
    /* The share of both sides' non-empty blocks whose partner has the same body or the same
     * calls. */
    double likeness;
};

struct ew_alignment ew_align(struct ew_arena *arena, const struct ew_function *old,
                             const struct ew_function *new);

/* Whether counts carry over block by block: the graph and the calls are the same, and no blocks
 * have changed places. Constants may differ, as __LINE__ does after a new comment. */
bool ew_is_same_code(const struct ew_function *old, const struct ew_function *new);

#endif
