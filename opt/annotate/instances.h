/* The function bodies to annotate: each function of the module, and its copies for calling
 * contexts. */
#ifndef EW_OPT_ANNOTATE_INSTANCES_H
#define EW_OPT_ANNOTATE_INSTANCES_H

#include "ir/fingerprint.h"
#include "opt/match/match.h"

/* A function of the module that may have counts in the profile. */
struct ew_profiled_function {
    struct ew_ir_graph graph;
    struct ew_fingerprint fingerprint;
    struct ew_match match;
    uint64_t calls;  /* how often the module calls it directly (opt/annotate/entries.h) */
    bool is_guessed; /* it has no record, and its counts follow from `calls` */
};
typedef EW_VECTOR(struct ew_profiled_function *) ew_profiled_functions;

/* Gives the fingerprints' callees the ids that they had in the profile. */
static inline void ew_replace_callees(ew_profiled_functions functions,
                                      const struct ew_map *former_id)
{
    EW_EACH (each, functions)
        EW_EACH (callee, (*each)->fingerprint.function.callees)
            if (ew_map_has(former_id, *callee))
                *callee = ew_map_get(former_id, *callee);
}

/* One body of a profiled function: the original, or a copy for one calling context. */
struct ew_instance {
    const struct ew_profiled_function *profiled;
    struct ew_inline_stack stack; /* the calls that lead here; empty for the function itself */
    LLVMValueRef function;        /* has the same graph, calls and sites as `profiled` */
    struct ew_graph_counts counts;
};
typedef EW_VECTOR(struct ew_instance) ew_instances;

#endif
