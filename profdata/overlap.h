/* How alike two profiles are. Each is scaled to a total of 1, and the overlap is the sum, over all
 * blocks, of the smaller of the two shares: 1 for profiles in proportion, 0 for disjoint ones. */
#ifndef EW_PROFDATA_OVERLAP_H
#define EW_PROFDATA_OVERLAP_H

#include "profdata/inputs.h"

struct ew_function_overlap {
    struct ew_function_key key;
    double share[2]; /* of each profile's total */
    double common;   /* its part of the whole overlap */
    double alike;    /* its own overlap, as if it were the whole profile */
};

struct ew_overlap {
    double whole;
    /* The functions that ran in either, those that cost most overlap first. Two versions of a
     * function with different graphs are two functions. */
    EW_VECTOR(struct ew_function_overlap) functions;
};

int ew_overlap_find(struct ew_arena *arena, const struct ew_inputs inputs[2],
                    struct ew_overlap *overlap, struct ew_error *error);

#endif
