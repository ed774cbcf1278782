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

void ew_mcdc_judge(struct ew_arena *arena, struct ew_mcdc *mcdc)
{
    mcdc->vectors = ew_decision_vectors(arena, mcdc->graph, mcdc->condition_count);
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
