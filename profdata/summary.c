#include "profdata/summary.h"

const uint32_t ew_cutoffs[EW_CUTOFF_COUNT] = {10000,  100000, 200000, 300000, 400000, 500000,
                                              600000, 700000, 800000, 900000, 950000, 990000,
                                              999000, 999900, 999990, 999999};

static void add_bar(struct ew_census *census, struct ew_bar bar)
{
    uint32_t *index = ew_map_slot(&census->arena, &census->bar_of, bar.value);
    if (*index < census->bars.count) {
        census->bars.at[*index].count += bar.count;
        return;
    }
    *index = (uint32_t)census->bars.count;
    EW_PUSH(&census->arena, census->bars, bar);
}

void ew_census_add_function(struct ew_census *census, const uint64_t *counts, size_t count)
{
    census->functions++;
    census->counts += count;
    for (size_t i = 0; i < count; i++)
        if (counts[i] > 0)
            add_bar(census, (struct ew_bar){counts[i], 1});
}

void ew_census_add_records(struct ew_census *census, ew_records records)
{
    EW_EACH (record, records)
        ew_census_add_function(census, record->counts, record->key.probe_count);
}

static int largest_first(const void *left, const void *right)
{
    const struct ew_bar *a = left, *b = right;
    return EW_COMPARE(b->value, a->value);
}

static uint64_t add_area(uint64_t sum, struct ew_bar bar)
{
    return ew_add_saturating(sum, ew_multiply_saturating(bar.value, bar.count));
}

static void find_cutoffs(struct ew_summary *summary, ew_histogram bars)
{
    uint64_t sum = 0, least = 0, counts = 0;
    for (size_t c = 0, taken = 0; c < EW_CUTOFF_COUNT; c++) {
        uint64_t share = summary->total / 1000000 * ew_cutoffs[c] +
                         summary->total % 1000000 * ew_cutoffs[c] / 1000000;
        for (; taken < bars.count && sum < share; taken++) {
            least = bars.at[taken].value;
            counts += bars.at[taken].count;
            sum = add_area(sum, bars.at[taken]);
        }
        summary->at[c].least = least;
        summary->at[c].counts = counts;
    }
}

struct ew_summary ew_census_summarize(struct ew_census *censuses, size_t count)
{
    struct ew_summary summary = {0};
    for (size_t i = 0; i < count; i++) {
        summary.functions += censuses[i].functions;
        summary.counts += censuses[i].counts;
        for (size_t b = 0; i > 0 && b < censuses[i].bars.count; b++)
            add_bar(censuses, censuses[i].bars.at[b]);
    }
    EW_SORT(censuses->bars, largest_first);
    EW_EACH (bar, censuses->bars) {
        summary.largest = EW_MAX(summary.largest, bar->value);
        summary.total = add_area(summary.total, *bar);
    }
    find_cutoffs(&summary, censuses->bars);
    for (size_t i = 0; i < count; i++)
        ew_arena_free(&censuses[i].arena);
    return summary;
}

struct ew_summary ew_summarize(const struct ew_profile *profile)
{
    struct ew_census census = {0};
    ew_census_add_records(&census, profile->records);
    return ew_census_summarize(&census, 1);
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
