/* Chooses which stretches and edges of a function get a probe, and numbers them. */
#ifndef EW_INSTRUMENT_PROBES_CHOOSE_H
#define EW_INSTRUMENT_PROBES_CHOOSE_H

#include "instrument/source/describe.h"

void ew_choose_probes(struct ew_arena *arena, const struct ew_ir_graph *graph,
                      struct ew_described *described);

#endif
