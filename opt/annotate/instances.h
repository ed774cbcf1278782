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
};
typedef EW_VECTOR(struct ew_profiled_function *) ew_profiled_functions;

/* One body of a profiled function: the original, or a copy for one calling context. */
struct ew_instance {
    const struct ew_profiled_function *profiled;
    struct ew_inline_stack stack; /* the calls that lead here; empty for the function itself */
    LLVMValueRef function;        /* has the same graph, calls and sites as `profiled` */
    struct ew_graph_counts counts;
};
typedef EW_VECTOR(struct ew_instance) ew_instances;

#endif
