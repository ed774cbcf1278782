/* Recipes: how to get the probes' counts from the counters that the program really has.
 *
 * There is one recipe for each function that is left after inlining. Its values are its
 * counters, then the results of its steps; a step adds and subtracts earlier values. A
 * credit adds a value to a probe, once for each copy of that probe. */
#ifndef EW_PROFDATA_MODEL_COUNTER_EXPRESSIONS_H
#define EW_PROFDATA_MODEL_COUNTER_EXPRESSIONS_H

#include "base/bytes.h"

struct ew_expression_term {
    uint32_t value;
    bool subtracted, ends_step;
};

struct ew_probe_credit {
    uint32_t value;
    uint32_t probe; /* numbered through the whole module */
};

struct ew_expressions {
    uint32_t counter_count, step_count;
    EW_VECTOR(struct ew_expression_term) terms;
    EW_VECTOR(struct ew_probe_credit) credits;
};

static inline size_t ew_expression_values(const struct ew_expressions *expressions)
{
    return (size_t)expressions->counter_count + expressions->step_count;
}

void ew_expressions_encode(struct ew_writer *out, const struct ew_expressions *expressions);

/* Rejects `in` if the recipe is malformed or credits a probe from `probe_count` up. */
struct ew_expressions ew_expressions_decode(struct ew_arena *arena, struct ew_reader *in,
                                            uint32_t probe_count);

/* `values` starts with the counters and has room for the steps, which it receives, and one more.
 *
 * Where counters may be moving, `later` is a second reading of them, taken after the
 * first. Subtracting the later reading keeps each result a lower bound. Otherwise
 * pass `values` twice. A result that would be negative becomes 0. */
void ew_expressions_evaluate(const struct ew_expressions *expressions, uint64_t *values,
                             const uint64_t *later);

#endif
