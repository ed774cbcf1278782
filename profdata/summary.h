/* How a profile's counts are distributed. It tells hot code from cold, for us and for LLVM. */
#ifndef EW_PROFDATA_SUMMARY_H
#define EW_PROFDATA_SUMMARY_H

#include "profdata/profile.h"

enum { EW_CUTOFF_COUNT = 16 };

/* Shares of the total, in parts per million. They are the ones that LLVM expects. */
extern const uint32_t ew_cutoffs[EW_CUTOFF_COUNT];

/* LLVM's own lines between hot, lukewarm and cold. */
enum { EW_HOT_CUTOFF = 990000, EW_COLD_CUTOFF = 999999 };

struct ew_summary {
    uint64_t functions, counts, total, largest;
    /* The largest counts that together reach each cutoff: the least of them, and how many. */
    struct {
        uint64_t least, counts;
    } at[EW_CUTOFF_COUNT];
};

/* Fills in all but `functions` and `counts`. Sorts `values`, which need not include the zeros. */
void ew_summarize_values(struct ew_summary *summary, uint64_t *values, size_t count);

struct ew_summary ew_summarize(const struct ew_profile *profile);

/* The least count within `cutoff`, which is one of `ew_cutoffs`. */
uint64_t ew_summary_threshold(const struct ew_summary *summary, uint32_t cutoff);

#endif
