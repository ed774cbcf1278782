/* Inserts the counter increments, as marks. A mark is a placeholder call that adds an amount to a
 * counter. Like a probe, it touches only inaccessible memory and is never merged, so later passes
 * keep the increments in order and are not hindered by them. instrument/counters/expand.h turns the
 * marks into instructions. */
#ifndef EW_INSTRUMENT_COUNTERS_INCREMENTS_H
#define EW_INSTRUMENT_COUNTERS_INCREMENTS_H

#include "instrument/counters/counter_graph.h"

/* void (i32 counter, i64 amount) */
#define EW_INCREMENT_NAME "__edgewise_increment"

/* `counter` gives, for each arc, its index among the module's counters or EW_NONE. Register loops
 * count in stack slots, which the caller must then promote to registers. */
void ew_mark_increments(struct ew_job *job, struct ew_arena *arena, const struct ew_ir_graph *graph,
                        const struct ew_counter_graph *counter_graph, const uint32_t *counter);

#endif
