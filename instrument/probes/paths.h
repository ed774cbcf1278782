/* Generates the code that counts the test vectors of MC/DC (instrument/mapping/decisions.h). */
#ifndef EW_INSTRUMENT_PROBES_PATHS_H
#define EW_INSTRUMENT_PROBES_PATHS_H

#include "instrument/mapping/decisions.h"

/* Where a probe of the function belongs. */
struct ew_probe_place {
    uint32_t probe;
    LLVMValueRef before;
};
typedef EW_VECTOR(struct ew_probe_place) ew_probe_places;

/* Keeps the numbers of the paths, or what is masked, and makes a block for each probe. Afterwards
 * `graph` is of no more use. */
ew_probe_places ew_number_paths(struct ew_job *job, struct ew_arena *arena,
                                const struct ew_ir_graph *graph, const struct ew_mapping *mapping,
                                ew_path_steps steps);

#endif
