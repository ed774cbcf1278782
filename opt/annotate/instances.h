/* The bodies that are to be annotated: each function of the module, and its copies for callers. */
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

/* One body of it: the function itself, or a copy for some callers. */
struct ew_instance {
    const struct ew_profiled_function *profiled;
    struct ew_inline_stack stack; /* the calls that lead here; empty for the function itself */
    LLVMValueRef function;        /* has the subject's graph, calls and sites */
    struct ew_graph_counts counts;
};
typedef EW_VECTOR(struct ew_instance) ew_instances;

#endif
