/* Counter expressions: how to compute the probes' counts from the program's physical counters.
 *
 * Each function that is left after inlining has one `struct ew_expressions`. Its values are its
 * counters, then the results of its steps; a step adds and subtracts earlier values. A credit adds
 * a value to a probe's count; there is one credit for each copy of the probe. */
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

/* Fails the reader if the expressions are malformed or credit a probe >= `probe_count`. */
struct ew_expressions ew_expressions_decode(struct ew_arena *arena, struct ew_reader *in,
                                            uint32_t probe_count);

/* Evaluates the steps. `values` holds the counters, followed by room for the steps' results and one
 * spare element. A result that would be negative becomes 0.
 *
 * If the program may still be running, `later` is a second reading of the counters, taken after the
 * first. Subtracting the later reading keeps each result a lower bound. Otherwise pass `values` for
 * both. */
void ew_expressions_evaluate(const struct ew_expressions *expressions, uint64_t *values,
                             const uint64_t *later);

/* The same for several finished runs at once, with vector instructions. Each element of `values`
 * becomes EW_LANES in a row, one for each run. */
enum { EW_LANES = 8 };
void ew_expressions_evaluate_lanes(const struct ew_expressions *expressions, uint64_t *values);

#endif
