/* Makes a function's coverage mapping from clang's. Clang says what the source consists of, and our
 * probes say how often each part ran. */
#ifndef EW_INSTRUMENT_MAPPING_MAP_H
#define EW_INSTRUMENT_MAPPING_MAP_H

#include "instrument/mapping/decisions.h"
#include "instrument/mapping/records.h"

struct ew_mapped {
    struct ew_described described; /* the stretches that the mapping counts have probes */
    ew_path_steps path_steps;
};

/* The function must have a record. Both fail if that cannot be read. */
int ew_map_function(struct ew_job *job, struct ew_arena *arena, struct ew_sources *sources,
                    const struct ew_mapping_records *records, const struct ew_ir_graph *graph,
                    struct ew_mapped *mapped);

int ew_map_unemitted(struct ew_job *job, struct ew_arena *arena, struct ew_sources *sources,
                     const struct ew_mapping_records *records, struct ew_unemitted unemitted,
                     struct ew_function *function);

#endif
