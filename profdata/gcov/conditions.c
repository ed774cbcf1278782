#include "profdata/gcov/conditions.h"

#include "profdata/gcov/data.h"

const struct ew_gcov_decision *ew_gcov_decisions(struct ew_arena *arena,
                                                 const struct ew_gcov_unit *unit,
                                                 const struct ew_gcov_function *function)
{
    if (function->condition_count == 0)
        return NULL;
    struct ew_gcov_decision *by_block =
        EW_NEW(arena, struct ew_gcov_decision, function->block_count);
    for (size_t i = 0; i < function->condition_count; i++) {
        struct ew_gcov_condition noted = unit->conditions.at[function->first_condition + i];
        by_block[noted.block] = (struct ew_gcov_decision){
            noted.terms, ew_gcov_counter(function->condition_masks, 2 * i),
            ew_gcov_counter(function->condition_masks, 2 * i + 1)};
    }
    return by_block;
}
