/* Register loops: loops that count in registers, and update the counters in memory on exit.
 *
 * A counter in memory would block the vectorizer. Only loops that it might vectorize qualify:
 * innermost, without calls or synchronization, and with a trip count known on entry. So a thread
 * that is killed inside one loses only that one execution of the loop. */
#ifndef EW_INSTRUMENT_COUNTERS_LOOPS_H
#define EW_INSTRUMENT_COUNTERS_LOOPS_H

#include "ir/graph.h"

struct ew_register_loops {
    uint32_t *loop;   /* by block: the header of the qualifying loop around it, or EW_NONE */
    bool *every_trip; /* by block: in such a loop, it runs exactly as often as the header */
};

struct ew_register_loops
ew_register_loops_find(struct ew_arena *arena, const struct ew_ir_graph *graph, LLVMValueRef probe);

#endif
