/* Chooses the branches whose outcomes a training build watches for a pattern: those that the
 * optimized build could turn into selects. A probe in one of its arms names a branch. */
#ifndef EW_INSTRUMENT_WATCHES_H
#define EW_INSTRUMENT_WATCHES_H

#include "instrument/network.h"

struct ew_watch {
    LLVMValueRef branch;
    uint32_t probe;
};
typedef EW_VECTOR(struct ew_watch) ew_watches;

ew_watches ew_watches_find(struct ew_job *job, struct ew_arena *arena,
                           const struct ew_ir_graph *graph, const struct ew_network *network);

#endif
