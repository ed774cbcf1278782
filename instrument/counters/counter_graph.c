#include "instrument/counters/counter_graph.h"

#include "instrument/counters/loops.h"
#include "instrument/counters/selects.h"
#include "ir/estimate.h"

/* Adjustments to a counter's cost, which is otherwise its execution frequency: a constant for code
 * size, so that cold paths get few counters, and factors for an edge, for the extra jump on a
 * critical edge, and for the arithmetic on a select's condition. */
static const double CODE_COST = 1e-6, EDGE_FACTOR = 1.01, CRITICAL_FACTOR = 1.4,
                    SELECT_FACTOR = 1.2;

struct builder {
    struct ew_arena *arena;
    const struct ew_ir_graph *graph;
    const struct ew_returning *returning;
    LLVMValueRef probe;
    struct ew_estimate estimate;
    struct ew_register_loops loops;
    struct ew_select_arms arms;
    struct ew_counter_graph out;
    uint32_t *start_node, *end_node; /* by block */

    uint32_t node_count;
};

static uint32_t add_arc(struct builder *b, struct ew_arcs *arcs, uint32_t from, uint32_t to,
                        struct ew_place place, double frequency)
{
    if (place.select_edge != EW_NONE)
        frequency =
            SELECT_FACTOR * b->estimate.frequency[b->graph->cfg.edge[place.select_edge].src];
    EW_PUSH(b->arena, arcs->places, place);
    EW_PUSH(b->arena, arcs->cost, CODE_COST + frequency);
    return ew_edges_add(b->arena, &arcs->ends, from, to);
}

static bool is_probe(const struct builder *b, LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && LLVMGetCalledValue(instruction) == b->probe;
}

static struct ew_place piece_at(const struct builder *b, uint32_t block, LLVMValueRef before)
{
    return (struct ew_place){
        .before = before, .select_edge = b->arms.of_block[block], .body = EW_NONE};
}

static void add_edge(struct builder *b, struct ew_arcs *arcs, uint32_t from, uint32_t to,
                     uint32_t e)
{
    double factor = ew_ir_edge_is_critical(b->graph, e) ? CRITICAL_FACTOR : EDGE_FACTOR;
    add_arc(b, arcs, from, to,
            (struct ew_place){.edge = e, .select_edge = b->arms.of_edge[e], .body = EW_NONE},
            factor * ew_edge_frequency(&b->graph->cfg, b->estimate, e));
}

/* In a loop's body, flow starts at the header and ends wherever an iteration may end. */
static uint32_t add_body_block(struct builder *b, struct ew_loop_body *body, uint32_t block)
{
    const struct ew_cfg *cfg = &b->graph->cfg;
    const uint32_t *place = b->graph->cycles.place, *loop = b->loops.loop;
    uint32_t start = 2 * (place[block] - place[body->header]), end = start + 1;
    EW_EACH_OUT (e, cfg, block)
        if (cfg->edge[e].dst == body->header || loop[cfg->edge[e].dst] != body->header)
            end = 0;
    EW_EACH_OUT (e, cfg, block)
        if (cfg->edge[e].dst != body->header && loop[cfg->edge[e].dst] == body->header)
            add_edge(b, &body->arcs, end, 2 * (place[cfg->edge[e].dst] - place[body->header]), e);
    /* Counting the header is free, since the induction variable gives the trip count. */
    return add_arc(b, &body->arcs, start, end,
                   piece_at(b, block, ew_block_start(b->graph->block[block])),
                   block == body->header ? 0 : b->estimate.frequency[block]);
}

static void add_loop(struct builder *b, uint32_t header)
{
    struct ew_loop_body body = {.header = header};
    uint32_t size = b->graph->cycles.size[header], trip_arc = EW_NONE;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t block = ew_cycle_block(&b->graph->cycles, header, i), own_arc = EW_NONE;
        struct ew_place place = {.select_edge = EW_NONE,
                                 .body = (uint32_t)b->out.bodies.count,
                                 .body_arc = add_body_block(b, &body, block)};
        uint32_t *arc = b->loops.every_trip[block] ? &trip_arc : &own_arc;
        EW_EACH_INSTRUCTION (instruction, b->graph->block[block]) {
            if (!is_probe(b, instruction))
                continue;
            if (*arc == EW_NONE)
                EW_PUSH(b->arena, body.pieces, *arc = add_arc(b, &b->out.arcs, 0, 0, place, 0));
            EW_PUSH(b->arena, b->out.probes, (struct ew_probe_copy){instruction, *arc});
        }
    }
    body.arcs.cfg = ew_cfg_build(b->arena, 2 * size, body.arcs.ends.at, body.arcs.ends.count);
    EW_PUSH(b->arena, b->out.bodies, body);
}

/* A callee that always returns may still fault. Ending a piece there lets a count before the
 * call be derived from one after it, but never the reverse. */
static bool may_fault_within(LLVMValueRef instruction)
{
    return ew_is_call(instruction) && !ew_calls_intrinsic(instruction);
}

static void add_block(struct builder *b, uint32_t block)
{
    uint32_t from = b->start_node[block];
    LLVMValueRef start = ew_block_start(b->graph->block[block]);
    double frequency = b->estimate.frequency[block];
    bool has_probes = false;
    for (LLVMValueRef at = start; at; at = LLVMGetNextInstruction(at)) {
        if (is_probe(b, at)) {
            EW_PUSH(b->arena, b->out.probes,
                    (struct ew_probe_copy){at, (uint32_t)b->out.arcs.ends.count});
            has_probes = true;
            continue;
        }
        bool is_exit_point = ew_may_not_return(b->returning, at),
             last = at == b->graph->terminator[block];
        if (!is_exit_point && !last && !(has_probes && may_fault_within(at)))
            continue;
        uint32_t to = is_exit_point ? 0 : last ? b->end_node[block] : b->node_count++;
        if (has_probes || from != 0 || to != 0)
            add_arc(b, &b->out.arcs, from, to, piece_at(b, block, start), frequency);
        if (is_exit_point && last)
            b->end_node[block] = 0;
        from = to;
        start = LLVMGetNextInstruction(at);
        has_probes = false;
    }
}

static bool holds_code(const struct ew_ir_graph *graph, uint32_t edge)
{
    LLVMValueRef terminator = graph->terminator[graph->cfg.edge[edge].src];
    return !ew_ir_edge_unwinds(graph, edge) && !LLVMIsAIndirectBrInst(terminator) &&
           !LLVMIsACallBrInst(terminator);
}

static void assign_nodes(struct builder *b)
{
    const struct ew_cfg *cfg = &b->graph->cfg;
    b->start_node = EW_NEW(b->arena, uint32_t, cfg->block_count);
    b->end_node = EW_NEW(b->arena, uint32_t, cfg->block_count);
    b->node_count = 1 + 2 * cfg->block_count;
    for (uint32_t block = 0; block < cfg->block_count; block++) {
        b->start_node[block] = block == 0 ? 0 : 1 + 2 * block;
        b->end_node[block] = ew_out_degree(cfg, block) == 0 ? 0 : 2 + 2 * block;
    }
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        if (!holds_code(b->graph, e))
            b->end_node[cfg->edge[e].src] = b->start_node[cfg->edge[e].dst] = 0;
    for (uint32_t block = 0; block < cfg->block_count; block++)
        if (b->loops.loop[block] != EW_NONE)
            b->end_node[block] = b->start_node[b->loops.loop[block]];
}

static void add_edges(struct builder *b, uint32_t block)
{
    const struct ew_cfg *cfg = &b->graph->cfg;
    EW_EACH_OUT (e, cfg, block) {
        uint32_t dst = cfg->edge[e].dst, loop = b->loops.loop[block];
        if (holds_code(b->graph, e) && (loop == EW_NONE || loop != b->loops.loop[dst]))
            add_edge(b, &b->out.arcs, b->end_node[block], b->start_node[dst], e);
    }
}

struct ew_counter_graph ew_counter_graph_build(struct ew_arena *arena,
                                               const struct ew_ir_graph *graph,
                                               const struct ew_returning *returning,
                                               LLVMValueRef probe)
{
    struct builder b = {.arena = arena,
                        .graph = graph,
                        .returning = returning,
                        .probe = probe,
                        .estimate = ew_ir_estimate(arena, graph),
                        .loops = ew_register_loops_find(arena, graph, probe),
                        .arms = ew_select_arms_find(arena, graph)};
    assign_nodes(&b);
    for (uint32_t block = 0; block < graph->cfg.block_count; block++) {
        if (!ew_dfs_reaches(&graph->dfs, block)) {
            EW_EACH_INSTRUCTION (instruction, graph->block[block])
                if (is_probe(&b, instruction))
                    EW_PUSH(arena, b.out.probes, (struct ew_probe_copy){instruction, EW_NONE});
            continue;
        }
        if (b.loops.loop[block] == EW_NONE)
            add_block(&b, block);
        else if (b.loops.loop[block] == block)
            add_loop(&b, block);
        add_edges(&b, block);
    }
    b.out.arcs.cfg = ew_cfg_build(arena, b.node_count, b.out.arcs.ends.at, b.out.arcs.ends.count);
    return b.out;
}
