/* Decides, for each loop of a function, whether opt/transform/rotate.h pays, and says why. */
#ifndef EW_OPT_TRANSFORM_LOOP_PLAN_H
#define EW_OPT_TRANSFORM_LOOP_PLAN_H

#include "ir/graph.h"

struct ew_loop_policy {
    double entries, hot_count;
    bool rotates, peels;
    bool needs_preheader; /* else a plan only shows that there is work */
};

struct ew_loop_plan {
    uint32_t header, preheader;
    double entries, trips; /* in all */
    ew_ids prefix;         /* the blocks to copy, header first; empty to leave the loop alone */
    uint32_t bottom;       /* of a loop to rotate, the block that will close it; else EW_NONE */
    const char *verdict;
};
typedef EW_VECTOR(struct ew_loop_plan) ew_loop_plans;

/* Inner loops first. No two prefixes share a block. */
ew_loop_plans ew_plan_loops(struct ew_arena *arena, const struct ew_ir_graph *graph,
                            struct ew_loop_policy policy);

#endif
