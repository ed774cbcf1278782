/* Describes a function before any optimization: its graph, with one stretch and the first line of
 * each block. No probe is chosen yet. */
#ifndef EW_INSTRUMENT_SOURCE_DESCRIBE_H
#define EW_INSTRUMENT_SOURCE_DESCRIBE_H

#include "instrument/source/sources.h"
#include "ir/fingerprint.h"

struct ew_described {
    struct ew_function function;
    ew_values stretch_start; /* by stretch: the instruction that its probe would precede */
    ew_values calls;         /* the instructions of `function.callees` */
    ew_ir_sites sites;
    bool has_exit_points;
};

struct ew_described ew_describe(struct ew_arena *arena, struct ew_sources *sources,
                                const struct ew_ir_graph *graph, enum ew_purpose purpose);

#endif
