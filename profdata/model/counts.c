#include "profdata/model/counts.h"

#include "cfg/dominators.h"

/* A block with k stretches has k + 1 consecutive nodes. Node 0 is the outside of the function. */
static uint32_t start_node(const struct ew_function *function, uint32_t block)
{
    return 1 + block + function->blocks[block].first_stretch;
}

static uint32_t end_node(const struct ew_function *function, uint32_t block)
{
    return start_node(function, block) + function->blocks[block].stretch_count;
}

/* The node at which flow leaves a block. In a training build, `may_not_return` is set only for
 * calls that return twice; flow is not conserved there, so such a block ends at node 0. */
static inline uint32_t exit_node(const struct ew_function *function, uint32_t block)
{
    bool outside = ew_out_degree(&function->cfg, block) == 0 ||
                   (function->blocks[block].may_not_return && function->key.purpose == EW_TRAINING);
    return outside ? 0 : end_node(function, block);
}

/* The network without its lists of edges by node, which take longer to make than the solution. */
static struct ew_cfg list_arcs(struct ew_arena *arena, const struct ew_function *function)
{
    const struct ew_cfg *cfg = &function->cfg;
    size_t stretches = function->stretches.count;
    struct ew_edge *arcs = EW_NEW(arena, struct ew_edge, stretches + cfg->edge_count);
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        const struct ew_source_block *block = &function->blocks[b];
        struct ew_edge *arc = arcs + block->first_stretch;
        for (uint32_t i = 0, node = start_node(function, b); i < block->stretch_count; i++, node++)
            arc[i] = (struct ew_edge){node, node + 1};
        if (b == 0)
            arc[0].src = 0;
        arc[block->stretch_count - 1].dst = exit_node(function, b);
    }
    bool *has_unwind = EW_NEW(arena, bool, cfg->block_count);
    for (uint32_t e = cfg->edge_count; e-- > 0;) {
        struct ew_edge edge = cfg->edge[e];
        if (function->edges[e].unwinds) {
            if (has_unwind[edge.dst])
                continue;
            has_unwind[edge.dst] = true;
        }
        arcs[stretches + e] =
            (struct ew_edge){exit_node(function, edge.src), start_node(function, edge.dst)};
    }
    return (struct ew_cfg){.block_count = end_node(function, cfg->block_count - 1) + 1,
                           .edge_count = (uint32_t)stretches + cfg->edge_count,
                           .edge = arcs};
}

struct ew_cfg ew_function_network(struct ew_arena *arena, const struct ew_function *function)
{
    struct ew_cfg arcs = list_arcs(arena, function);
    return ew_cfg_build(arena, arcs.block_count, arcs.edge, arcs.edge_count);
}

/* Raises to 1 the count of every arc that dominates one that ran. Coverage counts are derived from
 * later code, so a thread that is still in a loop leaves the path to that loop at 0. This does not
 * reach back across calls, during which a reset may have cleared the earlier counts. */
static void credit_dominators(struct ew_arena *arena, const struct ew_cfg *network,
                              const bool *open, uint64_t *count)
{
    /* Make each arc a block, numbered after the network's nodes, so that arcs have dominators. */
    ew_edges edges = {0};
    for (uint32_t node = 1; node < network->block_count; node++)
        if (open[node])
            ew_edges_add(arena, &edges, 0, node);
    for (uint32_t arc = 0; arc < network->edge_count; arc++) {
        ew_edges_add(arena, &edges, network->edge[arc].src, network->block_count + arc);
        ew_edges_add(arena, &edges, network->block_count + arc, network->edge[arc].dst);
    }
    struct ew_cfg cfg =
        ew_cfg_build(arena, network->block_count + network->edge_count, edges.at, edges.count);
    struct ew_dfs dfs = ew_dfs_run(arena, &cfg);
    const uint32_t *idom = ew_dominators_find(arena, &cfg, &dfs).idom;
    bool *ran = EW_NEW(arena, bool, cfg.block_count);
    for (uint32_t i = dfs.reached; i-- > 1;) {
        uint32_t b = dfs.rpo[i];
        if (b >= network->block_count) {
            uint64_t *arc_count = &count[b - network->block_count];
            *arc_count = EW_MAX(*arc_count, (uint64_t)ran[b]);
            ran[b] = *arc_count > 0;
        }
        ran[idom[b]] |= ran[b];
    }
}

/* Whether some arc ran although no path of executed arcs leads to it. This is rare, and cheaper to
 * test than to compute dominators. */
static bool has_unexplained_counts(struct ew_arena *arena, const struct ew_cfg *network,
                                   const bool *open, const uint64_t *count)
{
    ew_edges taken = {0};
    for (uint32_t arc = 0; arc < network->edge_count; arc++) {
        struct ew_edge ends = network->edge[arc];
        if (count[arc] > 0)
            ew_edges_add(arena, &taken, open[ends.src] ? 0 : ends.src, ends.dst);
    }
    if (taken.count == 0)
        return false;
    struct ew_cfg cfg = ew_cfg_build(arena, network->block_count, taken.at, taken.count);
    struct ew_dfs dfs = ew_dfs_run(arena, &cfg);
    EW_EACH (edge, taken)
        if (!ew_dfs_reaches(&dfs, edge->src))
            return true;
    return false;
}

/* Notes where an arc leads if it ran. Returns false if it ran and its start is not yet reached. */
static inline bool follow(bool *reached, struct ew_edge arc, uint64_t count)
{
    bool is_explained = reached[arc.src] | (count == 0);
    reached[arc.dst] |= count > 0;
    return is_explained;
}

/* Whether one pass in the order of the blocks explains every count. It nearly always does, since
 * code is seldom first reached by a jump backwards, and it needs no search. */
static bool is_explained_in_order(struct ew_arena *arena, const struct ew_function *function,
                                  const struct ew_cfg *network, const bool *open,
                                  const uint64_t *count)
{
    bool *reached = (bool *)ew_copy(arena, open, network->block_count * sizeof *open);
    size_t stretches = function->stretches.count;
    bool is_explained = true;
    for (uint32_t b = 0; b < function->cfg.block_count; b++) {
        const struct ew_source_block *block = &function->blocks[b];
        for (uint32_t i = 0, s = block->first_stretch; i < block->stretch_count; i++, s++)
            is_explained &= follow(reached, network->edge[s], count[s]);
        EW_EACH_OUT (e, &function->cfg, b)
            is_explained &= follow(reached, network->edge[stretches + e], count[stretches + e]);
    }
    return is_explained;
}

static uint32_t probe_of(const struct ew_function *function, uint32_t arc)
{
    size_t stretches = function->stretches.count;
    return arc < stretches ? function->stretches.at[arc].probe
                           : function->edges[arc - stretches].probe;
}

struct ew_count_solver ew_count_solver_for(struct ew_arena *arena,
                                           const struct ew_function *function)
{
    struct ew_cfg network = list_arcs(arena, function);
    bool *known = EW_NEW(arena, bool, network.edge_count);
    for (uint32_t arc = 0; arc < network.edge_count; arc++)
        known[arc] = probe_of(function, arc) != EW_NONE;
    bool *open = EW_NEW(arena, bool, network.block_count);
    open[0] = true;
    for (uint32_t b = 0; b < function->cfg.block_count; b++) {
        for (uint32_t node = start_node(function, b) + 1; node < end_node(function, b); node++)
            open[node] = true;
        open[end_node(function, b)] = function->blocks[b].may_not_return;
    }

    /* First derive the counts that hold whether or not calls returned. For coverage, then derive
     * the rest as if they all did. */
    struct ew_count_solver solver = {.function = function,
                                     .network = network,
                                     .open = open,
                                     .plan = ew_flow_make_plan(arena, &network, open, known)};
    if (function->key.purpose == EW_COVERAGE) {
        bool *outside = EW_NEW(arena, bool, network.block_count);
        outside[0] = true;
        ew_flow_plan rest = ew_flow_make_plan(arena, &network, outside, known);
        EW_EACH (step, rest)
            EW_PUSH(arena, solver.plan, *step);
    }
    return solver;
}

struct ew_counts ew_solve_counts(struct ew_arena *arena, const struct ew_count_solver *solver,
                                 const uint64_t *probe_counts)
{
    const struct ew_function *function = solver->function;
    const struct ew_cfg *network = &solver->network;
    uint64_t *count = EW_NEW(arena, uint64_t, network->edge_count);
    for (uint32_t arc = 0; arc < network->edge_count; arc++)
        if (probe_of(function, arc) != EW_NONE)
            count[arc] = probe_counts[probe_of(function, arc)];
    ew_flow_solve(arena, network, solver->plan, count);
    if (!is_explained_in_order(arena, function, network, solver->open, count) &&
        has_unexplained_counts(arena, network, solver->open, count))
        credit_dominators(arena, network, solver->open, count);
    return (struct ew_counts){.stretch = count, .edge = count + function->stretches.count};
}

struct ew_counts ew_function_counts(struct ew_arena *arena, const struct ew_function *function,
                                    const uint64_t *probe_counts)
{
    struct ew_count_solver solver = ew_count_solver_for(arena, function);
    return ew_solve_counts(arena, &solver, probe_counts);
}

const uint64_t *ew_mapping_counts(struct ew_arena *arena, const struct ew_function *function,
                                  struct ew_counts counts, const uint64_t *probe_counts)
{
    uint64_t *value = EW_NEW(arena, uint64_t, function->mapping.counts.count), *next = value;
    EW_EACH (count, function->mapping.counts) {
        uint32_t left = count->left, right = count->right;
        *next++ = count->kind == EW_COUNT_STRETCH ? counts.stretch[left]
                  : count->kind == EW_COUNT_EDGE  ? counts.edge[left]
                  : count->kind == EW_COUNT_PROBE ? probe_counts[left]
                  : count->kind == EW_COUNT_SUM   ? ew_add_saturating(value[left], value[right])
                  : count->kind == EW_COUNT_DIFFERENCE
                      ? value[left] - EW_MIN(value[left], value[right])
                      : 0;
    }
    return value;
}
