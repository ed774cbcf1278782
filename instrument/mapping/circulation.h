/* A random flow through a function, as it could be if every call returned.
 *
 * Clang's counter expressions assume just that. So where an expression has the value of a block's
 * flow, it stands for that block's count; two different counts have one value only by a chance of
 * about 2^-64. The flow is the same in every compile of one function. */
#ifndef EW_INSTRUMENT_MAPPING_CIRCULATION_H
#define EW_INSTRUMENT_MAPPING_CIRCULATION_H

#include "instrument/mapping/points.h"

/* Clang's expressions miss some dead ends: calls of _Noreturn functions, computed gotos, and
 * loops without an exit. So there is a second flow, which is the first less all that ends in a dead
 * end. */
struct ew_flow {
    uint64_t all, surviving;
};

struct ew_circulation {
    struct ew_flow *flow; /* by block */
    bool *is_dead_end;    /* by block */
};

/* `decides` says, by counter, whether it counts an outcome of a branch in the source. */
struct ew_circulation ew_circulate(struct ew_arena *arena, const struct ew_points *points,
                                   const bool *decides);

#endif
