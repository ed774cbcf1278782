/* Unique-cause MC/DC, in which a condition that is not evaluated may have either value.
 *
 * A condition is shown to be independent by two vectors that ran, that have different results, and
 * in which no other condition is true in one and false in the other.
 *
 * A decision with too many vectors is judged by masking MC/DC: a condition is shown once it has
 * been true and false without being masked. */
#ifndef EW_COVERAGE_MCDC_H
#define EW_COVERAGE_MCDC_H

#include "profdata/model/mapping.h"

struct ew_mcdc_condition {
    struct ew_position at;
    const char *text;
    /* Set by ew_mcdc_judge. */
    bool is_shown;
    /* The fewest further vectors that would show it. Both are NULL if none would, or if the
     * decision has too many conditions to be measured. */
    const char *needs[2];
};

struct ew_mcdc {
    uint64_t shape; /* a hash of `graph` */
    const char *macros;
    uint32_t condition_count, vector_count;
    const struct ew_condition *graph;
    struct ew_mcdc_condition *conditions;
    uint64_t *counts;   /* as profdata/model/decision.h has them */
    ew_strings vectors; /* set by ew_mcdc_judge, as by ew_decision_vectors */
};

void ew_mcdc_judge(struct ew_arena *arena, struct ew_mcdc *mcdc);

#endif
