/* A function's fingerprint: the part of its description that needs no source locations, namely its
 * key, graph, anchors and sites. The training build and the optimized build both compute it here,
 * so they agree. */
#ifndef EW_IR_FINGERPRINT_H
#define EW_IR_FINGERPRINT_H

#include "ir/graph.h"
#include "ir/sites.h"

struct ew_fingerprint {
    struct ew_function function;
    ew_values calls; /* the instructions of `function.callees` */
    ew_ir_sites sites;
};

struct ew_fingerprint ew_fingerprint_read(struct ew_arena *arena, const struct ew_ir_graph *graph);

/* The ew_call_id of each of `function->callees`, with `key` identifying the caller. */
uint32_t *ew_fingerprint_call_ids(struct ew_arena *arena, const struct ew_function *function,
                                  const struct ew_function_key *key);

#endif
