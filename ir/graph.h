/* An IR function as a `struct ew_cfg`, and insertion points for code on its edges.
 *
 * Blocks are numbered in the function's order. Several switch cases with one target are one
 * edge. */
#ifndef EW_IR_GRAPH_H
#define EW_IR_GRAPH_H

#include "base/map.h"
#include "cfg/cycles.h"
#include "ir/values.h"

struct ew_ir_graph {
    LLVMValueRef function;
    struct ew_cfg cfg;
    LLVMBasicBlockRef *block;
    LLVMValueRef *terminator;  /* by block */
    uint32_t *first_successor; /* by edge: its lowest index among the terminator's successors */
    /* Block b's successors, in the terminator's order, are the edges from
     * successor_edge[successor_start[b]] up to successor_edge[successor_start[b + 1]]. */
    uint32_t *successor_start, *successor_edge;
    struct ew_map ids;
    struct ew_dfs dfs;
    struct ew_cycles cycles;
};

struct ew_ir_graph ew_ir_graph_read(struct ew_arena *arena, LLVMValueRef function);

static inline uint32_t ew_ir_block_id(const struct ew_ir_graph *graph, LLVMBasicBlockRef block)
{
    return ew_map_get(&graph->ids, ew_key_of(block));
}

bool ew_ir_edge_unwinds(const struct ew_ir_graph *graph, uint32_t edge);

/* Whether code can be inserted on the edge with ew_ir_edge_place. */
bool ew_ir_edge_has_place(const struct ew_ir_graph *graph, uint32_t edge);

/* Whether inserting code on the edge requires splitting it. */
bool ew_ir_edge_is_critical(const struct ew_ir_graph *graph, uint32_t edge);

/* Returns an insertion point that runs exactly when the edge is taken. It may split the edge;
 * `graph` still describes the function as it was before. */
LLVMValueRef ew_ir_edge_place(const struct ew_ir_graph *graph, uint32_t edge);

#endif
