/* How often each value was seen at one site: the common part of our, LLVM's and gcc's value
 * profiles. */
#ifndef EW_PROFDATA_MODEL_HISTOGRAM_H
#define EW_PROFDATA_MODEL_HISTOGRAM_H

#include "base/arena.h"

struct ew_value_count {
    uint64_t value, count;
};
typedef EW_VECTOR(struct ew_value_count) ew_histogram;

/* Adds `bin`, times `weight`, and keeps the bins sorted by value. Counts saturate. */
void ew_histogram_add(struct ew_arena *arena, ew_histogram *histogram, struct ew_value_count bin,
                      uint64_t weight);

/* Puts the commonest first and drops all beyond `most`. Nothing may be added afterwards. */
void ew_histogram_keep_commonest(ew_histogram *histogram, size_t most);

#endif
