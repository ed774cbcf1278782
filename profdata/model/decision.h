/* A decision for MC/DC: conditions joined by && and ||, as a graph in which each value of a
 * condition leads to a later condition or to the result.
 *
 * A test vector is a path through that graph. The paths to each condition are numbered as by Ball
 * and Larus. Vectors are ordered by their last condition, then by its value, then by that
 * number.
 *
 * A decision with too many vectors has two counts for each condition instead, false and then true:
 * how often it had that value and was not masked. A condition is masked if its value no longer
 * matters, as that of `a` in `a && b` once `b` is false. */
#ifndef EW_PROFDATA_MODEL_DECISION_H
#define EW_PROFDATA_MODEL_DECISION_H

#include "base/bytes.h"

/* Eleven pairs such as `(a || b) && (c || d) && ...` have this many. Each takes a counter. */
enum { EW_MOST_VECTORS = 4096 };

/* The code for masking grows as the square of this. */
enum { EW_MOST_MASKED_CONDITIONS = 1024 };

enum { EW_FIRST_CONDITION = 2 };

struct ew_condition {
    uint32_t branch;
    /* By value: the result, false or true, or EW_FIRST_CONDITION plus a condition's index. */
    uint32_t next[2];
};

struct ew_decision_paths {
    uint32_t *width;       /* by condition: how many paths reach it */
    uint32_t (*offset)[2]; /* by condition and value: what that step adds to the path's number */
    uint32_t vector_count; /* 0 if above EW_MOST_VECTORS */
    uint32_t count_count;  /* how many counts the decision has; 0 if it is not measured */
};

struct ew_decision_paths ew_decision_paths(struct ew_arena *arena,
                                           const struct ew_condition *conditions, uint32_t count);

/* Each vector as a string: T, F or - for each condition, and then T or F for the result. */
ew_strings ew_decision_vectors(struct ew_arena *arena, const struct ew_condition *conditions,
                               uint32_t count);

/* By `2 * condition + value`, and then by condition: whether that step masks it. */
const bool *const *ew_decision_masks(struct ew_arena *arena, const struct ew_condition *conditions,
                                     uint32_t count);

#endif
