#include "opt/layout/arrange.h"

#include "opt/layout/bottoms.h"
#include "opt/layout/exttsp.h"

#include <string.h>

/* A block is cold if its count, computed from the branch weights, rounds to 0. */
static const double COLD_COUNT = 0.5;

/* A cold part costs an unwind entry and longer jumps, so it must remove at least a cache line. */
enum { LEAST_COLD_BYTES = 64 };

/* The back end shaped the blocks for its own order: it duplicated tails and aligned loops. So
 * ours has to score clearly higher. */
static const double LEAST_IMPROVEMENT = 1.01;

static bool *find_cold(struct ew_arena *arena, const struct ew_machine_function *function)
{
    uint32_t block_count = function->cfg.block_count;
    bool *cold = EW_NEW(arena, bool, block_count), pads_are_cold = true;
    for (uint32_t b = 1; b < block_count; b++) {
        cold[b] = function->block_count[b] < COLD_COUNT && function->blocks[b].copy == 0;
        pads_are_cold &= cold[b] || !function->blocks[b].is_landing_pad;
    }
    uint64_t cold_bytes = 0;
    for (uint32_t b = 1; b < block_count; b++) {
        /* A function's landing pads must all be in one section. */
        cold[b] &= pads_are_cold || !function->blocks[b].is_landing_pad;
        cold_bytes += cold[b] ? function->blocks[b].size_bytes : 0;
    }
    return cold_bytes >= LEAST_COLD_BYTES ? cold : memset(cold, 0, block_count * sizeof *cold);
}

/* Whether tail duplication added blocks, which the back end's order does not include. */
static bool has_copies(const struct ew_machine_function *function)
{
    return function->blocks[function->cfg.block_count - 1].copy != 0;
}

static void place_if_better(struct ew_arena *arena, const struct ew_machine_function *function,
                            ew_ids *order)
{
    uint32_t count = (uint32_t)order->count;
    uint32_t *placed = (uint32_t *)ew_copy(arena, order->at, count * sizeof *placed);
    ew_exttsp_place(function, placed, count);
    if (has_copies(function) || ew_exttsp_score(function, placed, count) >
                                    LEAST_IMPROVEMENT * ew_exttsp_score(function, order->at, count))
        order->at = placed;
}

ew_ids ew_arrange(struct ew_arena *arena, const struct ew_machine_function *function,
                  struct ew_layout_steps steps)
{
    const bool *cold = steps.split ? find_cold(arena, function) : NULL;
    ew_ids order = {0};
    for (uint32_t b = 0; b < function->cfg.block_count; b++)
        if (!cold || !cold[b])
            EW_PUSH(arena, order, b);
    if (steps.place || has_copies(function))
        place_if_better(arena, function, &order);
    if (steps.choose_bottoms)
        ew_choose_loop_bottoms(function, order.at, (uint32_t)order.count);

    bool changed = order.count != function->cfg.block_count || has_copies(function);
    for (uint32_t i = 0; i < order.count; i++)
        changed |= order.at[i] != i;
    return changed ? order : (ew_ids){0};
}
