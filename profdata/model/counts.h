/* Derives the counts of all of a function's stretches and edges from the counts of its probes. */
#ifndef EW_PROFDATA_MODEL_COUNTS_H
#define EW_PROFDATA_MODEL_COUNTS_H

#include "cfg/flow.h"
#include "profdata/model/function.h"

/* The function as a flow network for cfg/flow.h. Its edges are the stretches, in order, and then
 * the function's edges. Its block 0 stands for the outside of the function.
 *
 * Unwind edges cannot carry a probe, and telling apart those that share a landing pad would take a
 * probe after every call. So the last of them stands for all, and the others are self-loops at
 * block 0. */
struct ew_cfg ew_function_network(struct ew_arena *arena, const struct ew_function *function);

struct ew_counts {
    uint64_t *stretch, *edge;
};

/* Cost: O(stretches + edges), and near that where the counts show an interrupted thread. */
struct ew_counts ew_function_counts(struct ew_arena *arena, const struct ew_function *function,
                                    const uint64_t *probe_counts);

/* ew_function_counts in two halves, for a function that has several sets of counts. */
struct ew_count_solver {
    const struct ew_function *function;
    struct ew_cfg network;
    const bool *open;
    ew_flow_plan plan;
};
struct ew_count_solver ew_count_solver_for(struct ew_arena *arena,
                                           const struct ew_function *function);
struct ew_counts ew_solve_counts(struct ew_arena *arena, const struct ew_count_solver *solver,
                                 const uint64_t *probe_counts);

/* The value of each of the counts in the function's mapping. */
const uint64_t *ew_mapping_counts(struct ew_arena *arena, const struct ew_function *function,
                                  struct ew_counts counts, const uint64_t *probe_counts);

static inline uint64_t ew_block_count(const struct ew_function *function, struct ew_counts counts,
                                      uint32_t block)
{
    return counts.stretch[function->blocks[block].first_stretch];
}

#endif
