#include "profdata/model/histogram.h"

#include "base/bytes.h"

void ew_histogram_add(struct ew_arena *arena, ew_histogram *histogram, struct ew_value_count bin,
                      uint64_t weight)
{
    size_t at;
    EW_FIRST_WHERE(at, histogram->count, histogram->at[at].value >= bin.value);
    if (at == histogram->count || histogram->at[at].value != bin.value) {
        EW_RESERVE(arena, *histogram, 1);
        memmove(histogram->at + at + 1, histogram->at + at, (histogram->count++ - at) * sizeof bin);
        histogram->at[at] = (struct ew_value_count){bin.value, 0};
    }
    histogram->at[at].count =
        ew_add_saturating(histogram->at[at].count, ew_multiply_saturating(bin.count, weight));
}

static int commonest_first(const void *left, const void *right)
{
    const struct ew_value_count *a = left, *b = right;
    return a->count != b->count ? EW_COMPARE(b->count, a->count) : EW_COMPARE(a->value, b->value);
}

void ew_histogram_keep_commonest(ew_histogram *histogram, size_t most)
{
    EW_SORT(*histogram, commonest_first);
    histogram->count = EW_MIN(histogram->count, most);
}
