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
