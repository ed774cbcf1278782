/* How a profile's counts are distributed. It tells hot code from cold, for us and for LLVM. */
#ifndef EW_PROFDATA_MODEL_SUMMARY_H
#define EW_PROFDATA_MODEL_SUMMARY_H

#include "profdata/model/profile.h"

enum { EW_CUTOFF_COUNT = 16 };

/* Shares of the total, in parts per million. They are the ones that LLVM expects. */
extern const uint32_t ew_cutoffs[EW_CUTOFF_COUNT];

/* LLVM's default cutoffs for hot and for cold code. */
enum { EW_HOT_CUTOFF = 990000, EW_COLD_CUTOFF = 999999 };

struct ew_summary {
    uint64_t functions, counts, total, largest;
    /* For each cutoff, take the largest counts until their sum reaches it: `least` is the smallest
     * count taken and `counts` is how many were taken. */
    struct {
        uint64_t least, counts;
    } at[EW_CUTOFF_COUNT];
};

/* How often each count occurs, which is all that a summary needs. A zeroed one is empty. */
struct ew_distribution {
    struct ew_arena arena;
    uint64_t functions, counts;
    ew_histogram bins; /* in any order */
    struct ew_map bin_of;
};

void ew_distribution_add_function(struct ew_distribution *distribution, const uint64_t *counts,
                                  size_t count);
void ew_distribution_add_records(struct ew_distribution *distribution, ew_records records);

/* Summarizes `count` distributions together, and frees them. */
struct ew_summary ew_distribution_summarize(struct ew_distribution *distributions, size_t count);

struct ew_summary ew_summarize(const struct ew_profile *profile);

void ew_summary_encode(struct ew_writer *out, const struct ew_summary *summary);
struct ew_summary ew_summary_decode(struct ew_reader *in);

#endif
