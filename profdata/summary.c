#include "profdata/summary.h"

const uint32_t ew_cutoffs[EW_CUTOFF_COUNT] = {10000,  100000, 200000, 300000, 400000, 500000,
                                              600000, 700000, 800000, 900000, 950000, 990000,
                                              999000, 999900, 999990, 999999};

static int largest_first(const void *a, const void *b)
{
    return EW_COMPARE(*(const uint64_t *)b, *(const uint64_t *)a);
}

void ew_summarize_values(struct ew_summary *summary, uint64_t *values, size_t count)
{
    ew_sort(values, count, sizeof *values, largest_first);
    summary->largest = count ? values[0] : 0;
    summary->total = 0;
    for (size_t i = 0; i < count; i++)
        summary->total = ew_add_saturating(summary->total, values[i]);

    uint64_t sum = 0, least = 0;
    size_t taken = 0;
    for (int c = 0; c < EW_CUTOFF_COUNT; c++) {
        uint64_t share = summary->total / 1000000 * ew_cutoffs[c] +
                         summary->total % 1000000 * ew_cutoffs[c] / 1000000;
        while (taken < count && (sum < share || values[taken] == least)) {
            least = values[taken++];
            sum = ew_add_saturating(sum, least);
        }
        summary->at[c].least = least;
        summary->at[c].counts = taken;
    }
}

struct ew_summary ew_summarize(const struct ew_profile *profile)
{
    struct ew_arena arena = {0};
    struct ew_summary summary = {.functions = profile->records.count};
    EW_VECTOR(uint64_t) values = {0};
    EW_EACH (record, profile->records) {
        summary.counts += record->key.probe_count;
        for (uint32_t p = 0; p < record->key.probe_count; p++)
            if (record->counts[p] > 0)
                EW_PUSH(&arena, values, record->counts[p]);
    }
    ew_summarize_values(&summary, values.at, values.count);
    ew_arena_free(&arena);
    return summary;
}

uint64_t ew_summary_threshold(const struct ew_summary *summary, uint32_t cutoff)
{
    int c = 0;
    while (c < EW_CUTOFF_COUNT - 1 && ew_cutoffs[c] < cutoff)
        c++;
    return summary->at[c].least;
}
