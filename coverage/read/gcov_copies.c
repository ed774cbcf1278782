#include "coverage/read/gcov_copies.h"

#include "base/os/path.h"
#include "profdata/gcov/data.h"

static bool is_earlier_state(const struct ew_gcov_unit *copy, const struct ew_gcov_unit *original)
{
    if (copy->header.stamp != original->header.stamp || copy->runs > original->runs ||
        copy->functions.count != original->functions.count ||
        strcmp(copy->directory, original->directory) != 0)
        return false;
    for (size_t f = 0; f < copy->functions.count; f++) {
        const struct ew_gcov_function *a = &copy->functions.at[f], *b = &original->functions.at[f];
        if (a->line_checksum != b->line_checksum || a->counter_count != b->counter_count)
            return false;
        for (uint32_t c = 0; c < a->counter_count; c++)
            if (ew_gcov_counter(a->counters, c) > ew_gcov_counter(b->counters, c))
                return false;
    }
    return true;
}

/* Each place that is tried lies nearer to the compile directory, so two pairs are never taken for
 * copies of each other. */
bool ew_is_gcov_copy(struct ew_arena *scratch, const struct ew_gcov_pair *pair,
                     const struct ew_gcov_unit *unit, ew_gcov_pairs pairs,
                     const struct ew_map *pair_of)
{
    if (pair->lie_apart || !unit->has_data || unit->directory[0] != '/')
        return false;
    const char *within = ew_path_within(unit->directory, pair->notes);
    for (const char *tail = within ? within : pair->notes; (tail = strchr(tail, '/'));) {
        uint32_t index =
            ew_map_get(pair_of, ew_string_key(ew_path_join(scratch, unit->directory, ++tail)));
        struct ew_gcov_unit original;
        if (index < pairs.count &&
            ew_gcov_load(scratch, pairs.at[index].notes, pairs.at[index].data, &original,
                         &(struct ew_error){0}) == 0 &&
            is_earlier_state(unit, &original))
            return true;
    }
    return false;
}
