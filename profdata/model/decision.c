#include "profdata/model/decision.h"

struct ew_decision_paths ew_decision_paths(struct ew_arena *arena,
                                           const struct ew_condition *conditions, uint32_t count)
{
    struct ew_decision_paths paths = {.width = EW_NEW(arena, uint32_t, count),
                                      .offset = ew_arena_alloc(arena, count, sizeof *paths.offset)};
    paths.width[0] = 1;
    for (uint32_t c = 0; c < count; c++) {
        for (int value = 0; value < 2; value++) {
            uint32_t next = conditions[c].next[value];
            uint32_t *sum = next < EW_FIRST_CONDITION ? &paths.vector_count
                                                      : &paths.width[next - EW_FIRST_CONDITION];
            paths.offset[c][value] = *sum;
            *sum = EW_MIN(*sum + paths.width[c], EW_MOST_VECTORS + 1);
        }
    }
    if (paths.vector_count > EW_MOST_VECTORS)
        paths.vector_count = 0;
    paths.count_count = paths.vector_count                   ? paths.vector_count
                        : count <= EW_MOST_MASKED_CONDITIONS ? 2 * count
                                                             : 0;
    return paths;
}

ew_strings ew_decision_vectors(struct ew_arena *arena, const struct ew_condition *conditions,
                               uint32_t count)
{
    struct ew_decision_paths paths = ew_decision_paths(arena, conditions, count);
    ew_strings vectors = {0};
    if (paths.vector_count == 0)
        return vectors;
    /* Pushing in this order gives each path the number that ew_decision_paths gave it. */
    ew_strings *reaching = EW_NEW(arena, ew_strings, count);
    EW_PUSH(arena, reaching[0], (char *)memset(EW_NEW(arena, char, count + 2), '-', count + 1));
    for (uint32_t c = 0; c < count; c++) {
        for (int value = 0; value < 2; value++) {
            uint32_t next = conditions[c].next[value];
            ew_strings *into =
                next < EW_FIRST_CONDITION ? &vectors : &reaching[next - EW_FIRST_CONDITION];
            EW_EACH (path, reaching[c]) {
                char *longer = ew_copy(arena, *path, count + 1);
                longer[c] = "FT"[value];
                longer[count] = "FT-"[EW_MIN(next, EW_FIRST_CONDITION)];
                EW_PUSH(arena, *into, longer);
            }
        }
    }
    return vectors;
}

/* Whether a step stays in the operand that ends with the condition `last`, or leaves it as that
 * does. */
static bool is_in_operand(const struct ew_condition *conditions, uint32_t next, uint32_t last)
{
    return next - EW_FIRST_CONDITION <= last || next == conditions[last].next[false] ||
           next == conditions[last].next[true];
}

/* A step masks each earlier operand that could have gone straight to the same place. */
const bool *const *ew_decision_masks(struct ew_arena *arena, const struct ew_condition *conditions,
                                     uint32_t count)
{
    const bool **masks = EW_NEW(arena, const bool *, 2 * (size_t)count);
    bool *by_target = EW_NEW(arena, bool, (size_t)(EW_FIRST_CONDITION + count) * count);
    for (uint32_t c = 0; c < count; c++) {
        uint32_t first = c;
        while (first > 0 && is_in_operand(conditions, conditions[first - 1].next[false], c) &&
               is_in_operand(conditions, conditions[first - 1].next[true], c))
            first--;
        for (uint32_t value = 0; value < 2; value++)
            masks[2 * c + value] = (const bool *)ew_copy(
                arena, by_target + (size_t)conditions[c].next[value] * count, count);
        for (uint32_t value = 0; value < 2; value++)
            memset(by_target + (size_t)conditions[c].next[value] * count + first, true,
                   c - first + 1);
    }
    return masks;
}
