/* The counter graph: an optimized function as a flow network whose arcs are the places where a
 * counter could go.
 *
 * Exit points (instrument/source/may_not_return.h) cut a block into pieces. Each piece is an arc,
 * and so is each edge. Flow is conserved at every node except node 0, which stands for the outside
 * of the function: the entry, the exits, both sides of each exit point, and both ends of each edge
 * that cannot hold code.
 *
 * A register loop (instrument/counters/loops.h) is a single node. Its pieces are arcs from node 0
 * to itself, so that no other count is derived from a counter that is stored only at the loop's
 * exit. The loop's body has a small graph of its own, used to find the fewest registers from which
 * those pieces' counts can be derived. */
#ifndef EW_INSTRUMENT_COUNTERS_COUNTER_GRAPH_H
#define EW_INSTRUMENT_COUNTERS_COUNTER_GRAPH_H

#include "instrument/source/may_not_return.h"
#include "ir/graph.h"

struct ew_place {
    LLVMValueRef before; /* for a piece; NULL for an edge */
    uint32_t edge;
    uint32_t select_edge;    /* count by the condition of this edge's branch instead; or EW_NONE */
    uint32_t body, body_arc; /* for a piece in a register loop; else `body` is EW_NONE */
};

struct ew_probe_copy {
    LLVMValueRef call;
    uint32_t arc; /* EW_NONE in unreachable code */
};

struct ew_arcs {
    struct ew_cfg cfg;
    ew_edges ends;
    EW_VECTOR(struct ew_place) places;
    EW_VECTOR(double) cost;
};

struct ew_loop_body {
    uint32_t header;
    struct ew_arcs arcs;
    ew_ids pieces; /* its arcs in the function's counter graph */
};

struct ew_counter_graph {
    struct ew_arcs arcs;
    EW_VECTOR(struct ew_probe_copy) probes;
    EW_VECTOR(struct ew_loop_body) bodies;
};

struct ew_counter_graph ew_counter_graph_build(struct ew_arena *arena,
                                               const struct ew_ir_graph *graph,
                                               const struct ew_returning *returning,
                                               LLVMValueRef probe);

#endif
