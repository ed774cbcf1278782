#include "profdata/gcov/graph.h"

#include "base/map.h"
#include "cfg/flow.h"
#include "profdata/gcov/data.h"

struct dealt {
    struct ew_gcov_arc arc;
    uint32_t order;
    uint64_t count;
};

static int by_source(const void *left, const void *right)
{
    const struct dealt *a = left, *b = right;
    return EW_COMPARE(ew_pair_key(a->arc.src, a->order), ew_pair_key(b->arc.src, b->order));
}

static int by_target(const void *left, const void *right)
{
    const struct dealt *a = left, *b = right;
    return EW_COMPARE(ew_pair_key(a->arc.dst, a->order), ew_pair_key(b->arc.dst, b->order));
}

/* Assigns the counters to the arcs off the spanning tree, by source block and then in file
 * order. */
static struct dealt *deal_counters(struct ew_arena *arena, const struct ew_gcov_unit *unit,
                                   const struct ew_gcov_function *function)
{
    size_t count = function->arc_count;
    struct dealt *arcs = EW_NEW(arena, struct dealt, count);
    bool ascending = true;
    for (uint32_t i = 0; i < count; i++) {
        arcs[i] = (struct dealt){unit->arcs.at[function->first_arc + i], i, 0};
        ascending &= i == 0 || arcs[i - 1].arc.src <= arcs[i].arc.src;
    }
    if (!ascending)
        ew_sort(arcs, count, sizeof *arcs, by_source);
    for (size_t i = 0, next = 0; i < count; i++)
        if (!(arcs[i].arc.flags & EW_ARC_ON_TREE))
            arcs[i].count = ew_gcov_counter(function->counters, next++);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && arcs[end].arc.src == arcs[first].arc.src; end++)
            ;
        if (end - first > 2) {
            ew_sort(arcs + first, end - first, sizeof *arcs, by_target);
        } else if (by_target(&arcs[first], &arcs[end - 1]) > 0) { /* the usual case, by far */
            struct dealt swapped = arcs[first];
            arcs[first] = arcs[end - 1];
            arcs[end - 1] = swapped;
        }
    }
    return arcs;
}

/* Returns whether any arc throws. */
static bool classify_arcs(struct ew_gcov_graph *graph)
{
    const struct ew_cfg *cfg = &graph->cfg;
    bool any_throws = false;
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        uint32_t real = 0;
        EW_EACH_OUT (e, cfg, b)
            real += !graph->arcs[e].fake;
        bool calls = b != EW_GCOV_ENTRY && real < ew_out_degree(cfg, b);
        EW_EACH_OUT (e, cfg, b) {
            struct ew_arc_facts *arc = &graph->arcs[e];
            arc->kind = arc->fake   ? (calls ? EW_ARC_CALL : EW_ARC_BRANCH)
                        : real == 1 ? EW_ARC_UNCONDITIONAL
                                    : EW_ARC_BRANCH;
            any_throws |= arc->throws = calls && !arc->fake && !arc->falls_through;
        }
    }
    return any_throws;
}

static void find_exceptional(struct ew_arena *arena, struct ew_gcov_graph *graph)
{
    const struct ew_cfg *cfg = &graph->cfg;
    ew_edges ordinary = {0};
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        if (!graph->arcs[e].fake && !graph->arcs[e].throws)
            EW_PUSH(arena, ordinary, cfg->edge[e]);
    struct ew_cfg without_throws =
        ew_cfg_build(arena, cfg->block_count, ordinary.at, ordinary.count);
    struct ew_dfs dfs = ew_dfs_run(arena, &without_throws);
    for (uint32_t b = 0; b < cfg->block_count; b++)
        graph->exceptional[b] = !ew_dfs_reaches(&dfs, b);
}

static bool settle_counts(struct ew_arena *arena, struct ew_gcov_graph *graph, bool *known)
{
    const struct ew_cfg *cfg = &graph->cfg;
    bool *open = EW_NEW(arena, bool, cfg->block_count);
    open[EW_GCOV_ENTRY] = open[EW_GCOV_EXIT] = true;
    ew_flow_plan plan = ew_flow_make_plan(arena, cfg, open, known);
    ew_flow_terms terms = {0};
    EW_EACH (step, plan) {
        ew_flow_list_terms(arena, cfg, *step, &terms);
        EW_EACH (term, terms)
            graph->arc_count[step->edge] +=
                term->subtracted ? -graph->arc_count[term->edge] : graph->arc_count[term->edge];
    }
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        if (!known[e])
            return false;
        graph->block_count[cfg->edge[e].src] += graph->arc_count[e];
        if (cfg->edge[e].dst == EW_GCOV_EXIT)
            graph->block_count[EW_GCOV_EXIT] += graph->arc_count[e];
    }
    return true;
}

int ew_gcov_solve(struct ew_arena *arena, struct ew_arena *scratch, const struct ew_gcov_unit *unit,
                  const struct ew_gcov_function *function, struct ew_gcov_graph *graph,
                  const char *path, struct ew_error *error)
{
    size_t count = function->arc_count;
    const struct dealt *arcs = deal_counters(scratch, unit, function);
    struct ew_edge *edges = EW_NEW(arena, struct ew_edge, count);
    bool *known = EW_NEW(scratch, bool, count);
    *graph = (struct ew_gcov_graph){.arcs = EW_NEW(arena, struct ew_arc_facts, count),
                                    .arc_count = EW_NEW(arena, uint64_t, count),
                                    .block_count = EW_NEW(arena, uint64_t, function->block_count),
                                    .exceptional = EW_NEW(arena, bool, function->block_count)};
    for (size_t e = 0; e < count; e++) {
        uint32_t flags = arcs[e].arc.flags;
        edges[e] = (struct ew_edge){arcs[e].arc.src, arcs[e].arc.dst};
        graph->arcs[e] = (struct ew_arc_facts){.fake = flags & EW_ARC_FAKE,
                                               .falls_through = flags & EW_ARC_FALLS_THROUGH};
        graph->arc_count[e] = arcs[e].count;
        known[e] = !(flags & EW_ARC_ON_TREE);
    }
    graph->cfg = ew_cfg_build(arena, function->block_count, edges, count);
    if (classify_arcs(graph))
        find_exceptional(scratch, graph);
    if (function->counters && !settle_counts(scratch, graph, known))
        return ew_fail(error, "%s: the graph of '%s' cannot be solved; compile the source again",
                       path, function->name);
    return 0;
}
