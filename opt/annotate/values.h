/* Writes sampled values as LLVM's value profiles. LLVM's passes use them to promote a hot indirect
 * call to a direct one, which can be inlined, and to specialize a memory operation for a common
 * size. */
#ifndef EW_OPT_ANNOTATE_VALUES_H
#define EW_OPT_ANNOTATE_VALUES_H

#include "opt/annotate/instances.h"

/* The functions that samples can name: the module's own, and under LTO those of the profile. */
struct ew_targets {
    ew_values functions;
    struct ew_map by_id;
    struct ew_lookup *elsewhere; /* or NULL */
};

struct ew_targets ew_targets_find(struct ew_job *job, struct ew_lookup *lookup,
                                  ew_profiled_functions functions);

void ew_annotate_values(struct ew_job *job, struct ew_arena *arena,
                        const struct ew_targets *targets, const struct ew_instance *instance);

/* The passes that use value profiles. The first runs before inlining, the second after it. */
enum ew_outcome ew_promote_calls(struct ew_job *job);
enum ew_outcome ew_specialize_sizes(struct ew_job *job);

#endif
