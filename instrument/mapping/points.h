/* The points of an unoptimized function: the start of each block, and the place after each
 * instruction that may not return. All code from one point to the next runs equally often. Points
 * are numbered in the function's order, which is mostly that of the source. */
#ifndef EW_INSTRUMENT_MAPPING_POINTS_H
#define EW_INSTRUMENT_MAPPING_POINTS_H

#include "instrument/source/describe.h"

struct ew_point_in_code {
    LLVMValueRef before;
    uint32_t block;
    bool may_not_return; /* its code ends in an exit point */
};

/* Where some code of a point came from, by its debug location. */
struct ew_code_location {
    const struct ew_source *presumed;
    struct ew_position at;
    uint32_t point;
    bool only_jumps; /* clang also puts the jumps that join its blocks at a statement's location */
};

/* One place where clang would have incremented one of its counters. */
struct ew_increment {
    uint32_t point;
    uint32_t next; /* of the same counter, or EW_NONE */
};

struct ew_points {
    const struct ew_ir_graph *graph;
    EW_VECTOR(struct ew_point_in_code) list;
    uint32_t *first; /* by block, and one more */
    EW_VECTOR(struct ew_code_location) locations;

    EW_VECTOR(struct ew_increment) increments; /* those that can be reached */
    uint32_t *first_increment;                 /* by counter; EW_NONE if it has none */
    uint32_t *opening_counter; /* by block: incremented before all else, or EW_NONE */
};

/* Removes clang's increments from the function. */
struct ew_points ew_points_find(struct ew_arena *arena, struct ew_sources *sources,
                                const struct ew_ir_graph *graph, uint32_t counter_count);

#define EW_EACH_INCREMENT(increment, points, counter)                                              \
    for (uint32_t increment##_at = (points)->first_increment[counter], (increment) = 0;            \
         increment##_at != EW_NONE &&                                                              \
         ((increment) = (points)->increments.at[increment##_at].point, true);                      \
         increment##_at = (points)->increments.at[increment##_at].next)

/* Gives the function a stretch, with a probe, for each point that its mapping counts. Until then
 * the mapping's counts name points in place of stretches. */
void ew_points_to_stretches(struct ew_arena *arena, const struct ew_points *points,
                            struct ew_described *described);

#endif
