#include "opt/layout/bottoms.h"

/* A rotation must save this share of the loop's trips. The back end aligned the loop's old
 * top, so after a rotation the padding is executed on each trip. */
static const double LEAST_SAVING = 0.1;

struct run {
    uint32_t *blocks, length;
    uint32_t before, after; /* the neighbours; `after` may be EW_NONE */
};

/* The jump cost of the rotation that puts `top` first, up to a constant. With the run seen as a
 * ring, a rotation adds the boundaries to its two neighbours and breaks the one before `top`. */
static double boundary_cost(const struct ew_machine_function *function, struct run run,
                            uint32_t top)
{
    uint32_t first = run.blocks[top], bottom = run.blocks[(top + run.length - 1) % run.length];
    return ew_jump_cost(function, run.before, first) + ew_jump_cost(function, bottom, run.after) -
           ew_jump_cost(function, bottom, first);
}

static void rotate_run(struct ew_arena *arena, const struct ew_machine_function *function,
                       struct run run, uint32_t header, uint32_t *place)
{
    uint32_t best = 0;
    double least = boundary_cost(function, run, 0) - LEAST_SAVING * function->block_count[header];
    for (uint32_t top = 1; top < run.length; top++) {
        double cost = boundary_cost(function, run, top);
        if (cost < least) {
            least = cost;
            best = top;
        }
    }
    if (best == 0)
        return;
    uint32_t start = place[run.blocks[0]];
    const uint32_t *old = (const uint32_t *)ew_copy(arena, run.blocks, run.length * sizeof *old);
    for (uint32_t i = 0; i < run.length; i++) {
        run.blocks[i] = old[(best + i) % run.length];
        place[run.blocks[i]] = start + i;
    }
}

void ew_choose_loop_bottoms(const struct ew_machine_function *function, uint32_t *order,
                            uint32_t count)
{
    const struct ew_cycles *cycles = &function->cycles;
    struct ew_arena arena = {0};
    uint32_t *place = ew_new_ids(&arena, function->cfg.block_count);
    for (uint32_t i = 0; i < count; i++)
        place[order[i]] = i;
    for (uint32_t i = cycles->reached; i-- > 0;) { /* inner loops first */
        uint32_t header = cycles->order[i];
        if (!ew_is_header(cycles, header) || place[header] == EW_NONE || place[header] == 0)
            continue;
        uint32_t start = place[header], end = start + 1;
        while (start > 1 && ew_cycle_holds(cycles, header, order[start - 1]))
            start--;
        while (end < count && ew_cycle_holds(cycles, header, order[end]))
            end++;
        struct run run = {order + start, end - start, order[start - 1],
                          end < count ? order[end] : EW_NONE};
        rotate_run(&arena, function, run, header, place);
    }
    ew_arena_free(&arena);
}
