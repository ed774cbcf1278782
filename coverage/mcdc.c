#include "coverage/mcdc.h"

/* The one condition that is true in one vector and false in the other; else EW_NONE. */
static uint32_t only_difference(const char *a, const char *b, uint32_t count)
{
    uint32_t found = EW_NONE;
    for (uint32_t c = 0; c < count; c++) {
        if (a[c] == b[c] || a[c] == '-' || b[c] == '-')
            continue;
        if (found != EW_NONE)
            return EW_NONE;
        found = c;
    }
    return found;
}

/* Tries each pair of a false and a true vector. Returns how many more conditions have a pair. */
static uint32_t try_pairs(struct ew_mcdc *mcdc, const ew_strings by_result[2], const bool ran[2])
{
    uint32_t paired = 0;
    EW_EACH (low, by_result[false]) {
        EW_EACH (high, by_result[true]) {
            uint32_t c = only_difference(*low, *high, mcdc->condition_count);
            if (c == EW_NONE || mcdc->conditions[c].is_shown || mcdc->conditions[c].needs[0])
                continue;
            struct ew_mcdc_condition *condition = &mcdc->conditions[c];
            condition->is_shown = ran[false] && ran[true];
            condition->needs[0] = !ran[false] ? *low : !ran[true] ? *high : NULL;
            condition->needs[1] = !ran[false] && !ran[true] ? *high : NULL;
            paired++;
        }
    }
    return paired;
}

/* Writes a path from the first condition to `last`. */
static void lead_to(const struct ew_mcdc *mcdc, uint32_t last, char *vector)
{
    for (uint32_t c = last; c-- > 0;) {
        bool by_true = mcdc->graph[c].next[true] == EW_FIRST_CONDITION + last;
        if (by_true || mcdc->graph[c].next[false] == EW_FIRST_CONDITION + last)
            vector[last = c] = "FT"[by_true];
    }
}

/* Of a condition's two values, one never masks what an earlier operand has left to it. */
static const char *unmasked_vector(struct ew_arena *arena, const struct ew_mcdc *mcdc,
                                   const bool *const *masks, uint32_t condition, bool value)
{
    uint32_t count = mcdc->condition_count, next = mcdc->graph[condition].next[value];
    char *vector = memset(EW_NEW(arena, char, count + 2), '-', count);
    lead_to(mcdc, condition, vector);
    vector[condition] = "FT"[value];
    while (next >= EW_FIRST_CONDITION) {
        uint32_t c = next - EW_FIRST_CONDITION;
        bool taken = masks[2 * (size_t)c][condition];
        vector[c] = "FT"[taken];
        next = mcdc->graph[c].next[taken];
    }
    vector[count] = "FT"[next];
    return vector;
}

static void judge_by_masking(struct ew_arena *arena, struct ew_mcdc *mcdc)
{
    const bool *const *masks = ew_decision_masks(arena, mcdc->graph, mcdc->condition_count);
    for (uint32_t c = 0; c < mcdc->condition_count; c++) {
        struct ew_mcdc_condition *condition = &mcdc->conditions[c];
        for (uint32_t value = 0, needed = 0; value < 2; value++)
            if (mcdc->counts[2 * c + value] == 0)
                condition->needs[needed++] = unmasked_vector(arena, mcdc, masks, c, value);
        condition->is_shown = !condition->needs[0];
    }
}

void ew_mcdc_judge(struct ew_arena *arena, struct ew_mcdc *mcdc)
{
    mcdc->vectors = ew_decision_vectors(arena, mcdc->graph, mcdc->condition_count);
    if (mcdc->vectors.count == 0 && mcdc->vector_count > 0) {
        judge_by_masking(arena, mcdc);
        return;
    }
    ew_strings kinds[2][2] = {0}; /* by whether it ran, and by result */
    for (size_t v = 0; v < mcdc->vectors.count; v++) {
        ew_strings *kind =
            &kinds[mcdc->counts[v] > 0][mcdc->vectors.at[v][mcdc->condition_count] == 'T'];
        EW_PUSH(arena, *kind, mcdc->vectors.at[v]);
    }
    static const bool tries[][2] = {{true, true}, {false, true}, {true, false}, {false, false}};
    for (uint32_t i = 0, paired = 0; i < EW_LENGTH(tries) && paired < mcdc->condition_count; i++)
        paired += try_pairs(
            mcdc, (ew_strings[]){kinds[tries[i][false]][false], kinds[tries[i][true]][true]},
            tries[i]);
}
