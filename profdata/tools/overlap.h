/* How alike two profiles are. Each is scaled to a total of 1, and the overlap is the sum, over all
 * blocks, of the smaller of the two shares: 1 for profiles in proportion, 0 for disjoint ones. */
#ifndef EW_PROFDATA_TOOLS_OVERLAP_H
#define EW_PROFDATA_TOOLS_OVERLAP_H

#include "base/os/parallel.h"
#include "profdata/io/inputs.h"

struct ew_function_overlap {
    const char *name;
    double share[2]; /* of each profile's total */
    double common;   /* its part of the whole overlap */
    double alike;    /* its own overlap, as if it were the whole profile */
};

/* To initialize, zero it and set `top`. */
struct ew_overlap {
    uint64_t top;

    double whole;
    /* The `top` functions that cost most overlap, in that order. Two versions of a function with
     * different graphs are two functions. */
    EW_VECTOR(struct ew_function_overlap) functions;
    struct ew_arena arenas[EW_MOST_WORKERS];
};

int ew_overlap_find(struct ew_overlap *overlap, const struct ew_inputs inputs[2],
                    struct ew_error *error);

void ew_overlap_as_text(struct ew_writer *out, const struct ew_overlap *overlap);
void ew_overlap_as_json(struct ew_writer *out, const struct ew_overlap *overlap);

#endif
