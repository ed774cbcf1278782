/* scramble PROFILE SEED OUTPUT: replaces all that a profile says by random numbers. The optimizer
 * must make a correct program of any profile. */
#include "profdata/abi/samples.h"
#include "profdata/io/save.h"

#include <stdio.h>
#include <stdlib.h>

static uint64_t state;

static uint64_t below(uint64_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % limit;
}

/* Many are 0 and many are hot, so that every step finds work. */
static void scramble_counts(uint64_t *counts, uint32_t count)
{
    for (uint32_t p = 0; p < count; p++)
        counts[p] = below(4) == 0 ? 0 : below(1000) << below(12);
}

static void scramble_record(struct ew_profile *profile, const struct ew_record *record)
{
    scramble_counts(record->counts, record->key.probe_count);
    EW_EACH (context, record->details->contexts)
        scramble_counts(context->counts, record->key.probe_count);
    for (uint64_t p = 0; p < record->key.probe_count; p++)
        ew_histogram_add(&profile->arena, &record->details->windows,
                         (struct ew_value_count){p * EW_MISS_LEVELS + below(EW_MISS_LEVELS), 1000},
                         1);
    for (uint32_t s = 0; s < 2 * record->key.site_count; s++) {
        const struct ew_function_key *target =
            &profile->records.at[below(profile->records.count)].key;
        uint64_t value = below(2) ? below(EW_LARGE_SIZE) : ew_target_id(target->name, target->unit);
        ew_histogram_add(&profile->arena, &record->samples[s / 2],
                         (struct ew_value_count){value, below(1 << 20)}, 1);
    }
}

int main(int argc, char **argv)
{
    static struct ew_profile profile;
    struct ew_error error = {"usage: scramble PROFILE SEED OUTPUT"};
    if (argc == 4 && ew_profile_load(&profile, argv[1], &error) == 0) {
        state = strtoull(argv[2], NULL, 10);
        EW_EACH (record, profile.records)
            scramble_record(&profile, record);
        if (ew_profile_save(&profile, argv[3], &error) == 0)
            return EXIT_SUCCESS;
    }
    fprintf(stderr, "scramble: %s\n", error.message);
    return EXIT_FAILURE;
}
