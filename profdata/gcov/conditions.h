/* What gcc's -fcondition-coverage saw of each decision: masking MC/DC, from gcc 14 on. */
#ifndef EW_PROFDATA_GCOV_CONDITIONS_H
#define EW_PROFDATA_GCOV_CONDITIONS_H

#include "profdata/gcov/notes.h"

/* Bit i says that term i was seen to decide the outcome with that value. */
struct ew_gcov_decision {
    uint32_t terms; /* 0 if the block begins no decision */
    uint64_t seen_true, seen_false;
};

/* Indexed by block. NULL if the function has no decisions. */
const struct ew_gcov_decision *ew_gcov_decisions(struct ew_arena *arena,
                                                 const struct ew_gcov_unit *unit,
                                                 const struct ew_gcov_function *function);

static inline struct ew_gcov_decision ew_gcov_decision_at(const struct ew_gcov_decision *decisions,
                                                          uint32_t block)
{
    return decisions ? decisions[block] : (struct ew_gcov_decision){0};
}

/* Of two for each term. */
static inline uint32_t ew_gcov_outcomes_seen(struct ew_gcov_decision decision)
{
    return (uint32_t)(__builtin_popcountll(decision.seen_true) +
                      __builtin_popcountll(decision.seen_false));
}

#endif
