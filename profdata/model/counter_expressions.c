#include "profdata/model/counter_expressions.h"

/* Far above any real function; bounds what malformed expressions can make us allocate. */
enum { MOST_COUNTERS = 1 << 24 };

void ew_expressions_encode(struct ew_writer *out, const struct ew_expressions *expressions)
{
    ew_put_number(out, expressions->counter_count);
    ew_put_number(out, expressions->terms.count);
    EW_EACH (term, expressions->terms)
        ew_put_number(out, (uint64_t)term->value << 2 | term->subtracted << 1 | term->ends_step);
    ew_put_number(out, expressions->credits.count);
    uint32_t previous = 0;
    EW_EACH (credit, expressions->credits) {
        ew_put_number(out, credit->value);
        ew_put_number(out, credit->probe - previous); /* small when they ascend */
        previous = credit->probe;
    }
}

struct ew_expressions ew_expressions_decode(struct ew_arena *arena, struct ew_reader *in,
                                            uint32_t probe_count)
{
    /* Every counter is used by a term or a credit, so the bytes left bound their number. */
    struct ew_expressions expressions = {.counter_count =
                                             ew_get_below(in, EW_MIN(ew_left(in), MOST_COUNTERS))};
    uint32_t term_count = ew_get_count(in);
    EW_RESERVE(arena, expressions.terms, term_count);
    for (uint32_t i = 0; i < term_count; i++) {
        uint32_t code =
            ew_get_below(in, 4 * ((uint64_t)expressions.counter_count + expressions.step_count));
        EW_PUSH(arena, expressions.terms,
                (struct ew_expression_term){code >> 2, code & 2, code & 1});
        expressions.step_count += code & 1;
    }
    uint32_t credit_count = ew_get_count(in), probe = 0;
    EW_RESERVE(arena, expressions.credits, credit_count);
    for (uint32_t i = 0; i < credit_count; i++) {
        uint32_t value =
            ew_get_below(in, (uint64_t)expressions.counter_count + expressions.step_count);
        probe += (uint32_t)ew_get_number(in);
        if (probe >= probe_count)
            ew_reject(in);
        EW_PUSH(arena, expressions.credits, (struct ew_probe_credit){value, probe});
    }
    return expressions;
}

/* Written with masks because branches here would be unpredictable. The top bit serves as a sign,
 * since no real counter comes near 2^63. */
static inline __attribute__((always_inline)) void evaluate(const struct ew_expressions *expressions,
                                                           uint64_t *values, const uint64_t *later,
                                                           uint32_t moving, size_t lanes)
{
    uint64_t *result = values + expressions->counter_count * lanes, sum[EW_LANES] = {0};

    const struct ew_expression_term *term = expressions->terms.at;
    for (size_t left = expressions->terms.count; left > 0; left--, term++) {
        const uint64_t *value =
            (term->value < moving && term->subtracted ? later : values) + term->value * lanes;
        uint64_t sign = -(uint64_t)term->subtracted, goes_on = (uint64_t)term->ends_step - 1;
#pragma GCC unroll 4
        for (size_t lane = 0; lane < lanes; lane++)
            sum[lane] += (value[lane] ^ sign) - sign;
#pragma GCC unroll 4
        for (size_t lane = 0; lane < lanes; lane++) {
            result[lane] = sum[lane] & ((sum[lane] >> 63) - 1);
            sum[lane] &= goes_on;
        }
        result += lanes & ~goes_on;
    }
}

void ew_expressions_evaluate(const struct ew_expressions *expressions, uint64_t *values,
                             const uint64_t *later)
{
    if (later == values)
        evaluate(expressions, values, later, 0, 1);
    else
        evaluate(expressions, values, later, expressions->counter_count, 1);
}

void ew_expressions_evaluate_lanes(const struct ew_expressions *expressions, uint64_t *values)
{
    evaluate(expressions, values, values, 0, EW_LANES);
}
