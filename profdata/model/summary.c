#include "profdata/model/summary.h"

const uint32_t ew_cutoffs[EW_CUTOFF_COUNT] = {10000,  100000, 200000, 300000, 400000, 500000,
                                              600000, 700000, 800000, 900000, 950000, 990000,
                                              999000, 999900, 999990, 999999};

static void add_bin(struct ew_distribution *distribution, struct ew_value_count bin)
{
    uint32_t *index = ew_map_slot(&distribution->arena, &distribution->bin_of, bin.value);
    if (*index < distribution->bins.count) {
        distribution->bins.at[*index].count += bin.count;
        return;
    }
    *index = (uint32_t)distribution->bins.count;
    EW_PUSH(&distribution->arena, distribution->bins, bin);
}

void ew_distribution_add_function(struct ew_distribution *distribution, const uint64_t *counts,
                                  size_t count)
{
    distribution->functions++;
    distribution->counts += count;
    for (size_t i = 0; i < count; i++)
        if (counts[i] > 0)
            add_bin(distribution, (struct ew_value_count){counts[i], 1});
}

void ew_distribution_add_records(struct ew_distribution *distribution, ew_records records)
{
    EW_EACH (record, records)
        ew_distribution_add_function(distribution, record->counts, record->key.probe_count);
}

static int largest_first(const void *left, const void *right)
{
    const struct ew_value_count *a = left, *b = right;
    return EW_COMPARE(b->value, a->value);
}

static uint64_t add_area(uint64_t sum, struct ew_value_count bin)
{
    return ew_add_saturating(sum, ew_multiply_saturating(bin.value, bin.count));
}

static void find_cutoffs(struct ew_summary *summary, ew_histogram bins)
{
    uint64_t sum = 0, least = 0, counts = 0;
    for (size_t c = 0, taken = 0; c < EW_CUTOFF_COUNT; c++) {
        uint64_t share = summary->total / 1000000 * ew_cutoffs[c] +
                         summary->total % 1000000 * ew_cutoffs[c] / 1000000;
        for (; taken < bins.count && sum < share; taken++) {
            least = bins.at[taken].value;
            counts += bins.at[taken].count;
            sum = add_area(sum, bins.at[taken]);
        }
        summary->at[c].least = least;
        summary->at[c].counts = counts;
    }
}

struct ew_summary ew_distribution_summarize(struct ew_distribution *distributions, size_t count)
{
    struct ew_summary summary = {0};
    for (size_t i = 0; i < count; i++) {
        summary.functions += distributions[i].functions;
        summary.counts += distributions[i].counts;
        for (size_t b = 0; i > 0 && b < distributions[i].bins.count; b++)
            add_bin(distributions, distributions[i].bins.at[b]);
    }
    EW_SORT(distributions->bins, largest_first);
    EW_EACH (bin, distributions->bins) {
        summary.largest = EW_MAX(summary.largest, bin->value);
        summary.total = add_area(summary.total, *bin);
    }
    find_cutoffs(&summary, distributions->bins);
    for (size_t i = 0; i < count; i++)
        ew_arena_free(&distributions[i].arena);
    return summary;
}

struct ew_summary ew_summarize(const struct ew_profile *profile)
{
    struct ew_distribution distribution = {0};
    ew_distribution_add_records(&distribution, profile->records);
    return ew_distribution_summarize(&distribution, 1);
}

void ew_summary_encode(struct ew_writer *out, const struct ew_summary *summary)
{
    ew_put_number(out, summary->functions);
    ew_put_number(out, summary->counts);
    ew_put_number(out, summary->total);
    ew_put_number(out, summary->largest);
    for (int c = 0; c < EW_CUTOFF_COUNT; c++) {
        ew_put_number(out, summary->at[c].least);
        ew_put_number(out, summary->at[c].counts);
    }
}

struct ew_summary ew_summary_decode(struct ew_reader *in)
{
    struct ew_summary summary;
    summary.functions = ew_get_number(in);
    summary.counts = ew_get_number(in);
    summary.total = ew_get_number(in);
    summary.largest = ew_get_number(in);
    for (int c = 0; c < EW_CUTOFF_COUNT; c++) {
        summary.at[c].least = ew_get_number(in);
        summary.at[c].counts = ew_get_number(in);
    }
    return summary;
}
