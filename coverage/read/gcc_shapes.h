/* The shapes that gcc's own tests have in a function's graph, when exceptions are left aside.
 *
 *     skip           diamond         loop
 *     b -> arm       b -> arm        b -> arm
 *     |     |        |     |         ^ \___|
 *     v     |        arm   |         (back to b)
 *     join <'        join <'
 *
 * An arm is a chain of blocks that nothing else leads into. It may hold loops of this shape. */
#ifndef EW_COVERAGE_READ_GCC_SHAPES_H
#define EW_COVERAGE_READ_GCC_SHAPES_H

#include "profdata/gcov/graph.h"

enum ew_shape { EW_SHAPE_OTHER, EW_SHAPE_SKIP, EW_SHAPE_DIAMOND, EW_SHAPE_LOOP, EW_SHAPE_COUNT };

static inline bool ew_arc_is_choice(const struct ew_arc_facts *arc)
{
    return arc->kind == EW_ARC_BRANCH && !arc->fake && !arc->throws;
}

uint32_t ew_choice_count(const struct ew_gcov_graph *graph, uint32_t block);

/* Arms take in only the blocks whose `part` is EW_NONE or that of `block`. */
enum ew_shape ew_shape_of(const struct ew_gcov_graph *graph, const uint32_t *part, uint32_t block);

/* Whether paths have just joined before the block, with no decision since. */
bool ew_follows_join(const struct ew_gcov_graph *graph, uint32_t block);

/* If the block is the first of the two tests that guard a static, returns the second, else EW_NONE.
 * The second follows one call, which takes the lock, and skips to the same place. */
uint32_t ew_second_guard(const struct ew_gcov_graph *graph, uint32_t block);

#endif
