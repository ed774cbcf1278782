/* The bodies that are to be annotated: each function of the module, and its copies for callers. */
#ifndef EW_OPT_INSTANCES_H
#define EW_OPT_INSTANCES_H

#include "opt/match.h"

struct ew_instance {
    const struct ew_subject *subject;
    struct ew_chain chain; /* the calls that lead here; empty for the function itself */
    LLVMValueRef function; /* has the subject's graph, calls and sites */
    struct ew_graph_counts counts;
};
typedef EW_VECTOR(struct ew_instance) ew_instances;

#endif
