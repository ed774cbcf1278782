#include "ir/graph.h"

static void read_edges(struct ew_arena *arena, struct ew_ir_graph *graph, uint32_t block_count)
{
    ew_edges edges = {0};
    ew_ids first_successor = {0}, successor_edge = {0};
    uint32_t *latest_edge_to = ew_new_ids(arena, block_count);
    graph->successor_start = EW_NEW(arena, uint32_t, (size_t)block_count + 1);
    for (uint32_t b = 0; b < block_count; b++) {
        for (unsigned i = 0, n = LLVMGetNumSuccessors(graph->terminator[b]); i < n; i++) {
            uint32_t dst = ew_ir_block_id(graph, LLVMGetSuccessor(graph->terminator[b], i));
            uint32_t *edge = &latest_edge_to[dst];
            if (*edge == EW_NONE || edges.at[*edge].src != b) {
                *edge = ew_edges_add(arena, &edges, b, dst);
                EW_PUSH(arena, first_successor, i);
            }
            EW_PUSH(arena, successor_edge, *edge);
        }
        graph->successor_start[b + 1] = (uint32_t)successor_edge.count;
    }
    graph->cfg = ew_cfg_build(arena, block_count, edges.at, edges.count);
    graph->first_successor = first_successor.at;
    graph->successor_edge = successor_edge.at;
}

struct ew_ir_graph ew_ir_graph_read(struct ew_arena *arena, LLVMValueRef function)
{
    uint32_t block_count = LLVMCountBasicBlocks(function);
    struct ew_ir_graph graph = {.function = function,
                                .block = EW_NEW(arena, LLVMBasicBlockRef, block_count),
                                .terminator = EW_NEW(arena, LLVMValueRef, block_count)};
    LLVMGetBasicBlocks(function, graph.block);
    for (uint32_t b = 0; b < block_count; b++) {
        *ew_map_slot(arena, &graph.ids, ew_key_of(graph.block[b])) = b;
        graph.terminator[b] = LLVMGetBasicBlockTerminator(graph.block[b]);
    }
    read_edges(arena, &graph, block_count);
    graph.dfs = ew_dfs_run(arena, &graph.cfg);
    graph.cycles = ew_cycles_find(arena, &graph.cfg, &graph.dfs);
    return graph;
}

bool ew_ir_edge_unwinds(const struct ew_ir_graph *graph, uint32_t edge)
{
    return graph->first_successor[edge] == 1 &&
           LLVMIsAInvokeInst(graph->terminator[graph->cfg.edge[edge].src]);
}

static bool is_only_way_out(const struct ew_ir_graph *graph, uint32_t edge)
{
    uint32_t src = graph->cfg.edge[edge].src;
    return ew_out_degree(&graph->cfg, src) == 1 && !ew_is_call(graph->terminator[src]);
}

bool ew_ir_edge_is_critical(const struct ew_ir_graph *graph, uint32_t edge)
{
    return ew_in_degree(&graph->cfg, graph->cfg.edge[edge].dst) > 1 &&
           !is_only_way_out(graph, edge);
}

bool ew_ir_edge_has_place(const struct ew_ir_graph *graph, uint32_t edge)
{
    return !ew_ir_edge_is_critical(graph, edge) ||
           !(ew_ir_edge_unwinds(graph, edge) ||
             LLVMIsAIndirectBrInst(graph->terminator[graph->cfg.edge[edge].src]));
}

LLVMValueRef ew_ir_edge_place(const struct ew_ir_graph *graph, uint32_t edge)
{
    struct ew_edge ends = graph->cfg.edge[edge];
    LLVMValueRef terminator = graph->terminator[ends.src];
    if (is_only_way_out(graph, edge))
        return terminator;
    if (!ew_ir_edge_is_critical(graph, edge))
        return ew_block_start(graph->block[ends.dst]);
    LLVMBasicBlockRef between = LLVMGetSuccessor(terminator, graph->first_successor[edge]);
    if (between == graph->block[ends.dst]) {
        between = ew_host_split_edge(terminator, graph->first_successor[edge]);
        /* The new block may now close a loop, and older LLVMs leave the loop's hints behind. */
        unsigned hints = ew_metadata_kind(LLVMGetTypeContext(LLVMTypeOf(terminator)), "llvm.loop");
        LLVMSetMetadata(LLVMGetBasicBlockTerminator(between), hints,
                        LLVMGetMetadata(terminator, hints));
    }
    return LLVMGetBasicBlockTerminator(between);
}
