/* What the driver tells `edgewise pgo` of each command that it runs.
 *
 * EW_PROGRESS_VARIABLE names a file that gains a byte for each command, and beside it is one that
 * gains the command itself. Both are written by appending, so parallel builds need no lock. */
#ifndef EW_PIPELINE_ACTIVITY_H
#define EW_PIPELINE_ACTIVITY_H

#include "base/arena.h"

#define EW_PROGRESS_VARIABLE "EDGEWISE_PROGRESS"

enum ew_activity_fact {
    EW_LINKED = 1,
    EW_LINKED_WITH_LTO = 2, /* in lld, with the late steps */
    EW_GAVE_UP_LTO = 4,
    EW_LOST_LATE_STEPS = 8,
    EW_LEFT_HEAP_ALONE = 16,
};

/* What two of the facts mean for the file that was linked. */
#define EW_GAVE_UP_LTO_TEXT                                                                        \
    "linked without LTO, so that the optimizer's late steps run; link with -fuse-ld=lld to have "  \
    "both"
#define EW_LOST_LATE_STEPS_TEXT                                                                    \
    "linked without the optimizer's late steps, which under LTO only lld runs; link with "         \
    "-fuse-ld=lld"

struct ew_activity {
    unsigned facts;
    const char *directory, *output;
    ew_strings inputs;
    ew_strings words; /* the driver's path and its arguments, without those of the environment */
};
typedef EW_VECTOR(struct ew_activity) ew_activities;

/* Does nothing outside `edgewise pgo`. */
void ew_activity_report(struct ew_arena *arena, const struct ew_activity *activity);

void ew_activities_forget(struct ew_arena *arena, const char *progress);
size_t ew_activities_count(const char *progress);
ew_activities ew_activities_read(struct ew_arena *arena, const char *progress);

#endif
