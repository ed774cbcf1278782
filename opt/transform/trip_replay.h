/* Builds copies of what a trip computes, for other values of its variables. The copies carry none
 * of the originals' assumptions, since they may run where those would not have. */
#ifndef EW_OPT_TRANSFORM_TRIP_REPLAY_H
#define EW_OPT_TRANSFORM_TRIP_REPLAY_H

#include "opt/transform/trip.h"

/* Copies are made once, where the builder stands, so each place must dominate the next. */
struct ew_replay {
    struct ew_job *job;
    struct ew_trip *trip;
    LLVMValueRef *variables; /* in the trip's order */
    struct ew_map copy_of;
    ew_values copies;
};

/* The caller answers for the loads that this repeats. */
LLVMValueRef ew_replay_value(struct ew_replay *replay, LLVMValueRef value);

/* Whether the block at `place` keeps to the path; NULL if it always does. */
LLVMValueRef ew_replay_branch(struct ew_replay *replay, uint32_t place);

/* An integer or pointer plus `count` times `step`. `count` is an i64. */
LLVMValueRef ew_build_stepped(struct ew_job *job, LLVMValueRef value, LLVMValueRef count,
                              int64_t step);

/* The variables after `count` trips. Those that are carried stay as they are. */
LLVMValueRef *ew_build_variables(struct ew_job *job, const struct ew_trip *trip,
                                 const LLVMValueRef *variables, LLVMValueRef count);

#endif
