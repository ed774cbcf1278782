/* A profile in memory: for each distinct function description, its probes' counts.
 *
 * Counts only add, saturating, so a profile does not depend on the order or the
 * grouping in which its parts were read. A zeroed profile is empty. */
#ifndef EW_PROFDATA_PROFILE_H
#define EW_PROFDATA_PROFILE_H

#include "base/error.h"
#include "base/map.h"
#include "profdata/function.h"
#include "profdata/histogram.h"

struct ew_record {
    struct ew_function_key key;
    struct ew_bytes description;
    /* These stay where they are when `records` moves. */
    uint64_t *counts;      /* by probe */
    ew_histogram *samples; /* by site */
};

struct ew_profile {
    struct ew_arena arena;
    EW_VECTOR(struct ew_record) records;
    struct ew_map by_description;
    struct ew_map modules; /* the checksums of the notes that it has records for */
    uint64_t runs;
    /* Where raw profiles say that their programs were linked; helps to find sources. */
    ew_strings link_directories;
};

/* The record for `description`, which is copied if it is new; NULL if it is no description.
 * The pointer lasts until the next call. */
struct ew_record *ew_profile_intern(struct ew_profile *profile, struct ew_bytes description);

/* The record for `description`, or NULL. */
struct ew_record *ew_profile_find(const struct ew_profile *profile, struct ew_bytes description);

/* Puts the records in their one canonical order: by name, then by description. */
void ew_profile_sort(struct ew_profile *profile);

void ew_profile_absorb(struct ew_profile *into, const struct ew_profile *from);

/* Takes away the counts of `earlier`, stopping at 0. */
void ew_profile_subtract(struct ew_profile *profile, const struct ew_profile *earlier);

void ew_profile_free(struct ew_profile *profile);

int ew_record_decode(struct ew_arena *arena, const struct ew_record *record,
                     struct ew_function *function, struct ew_error *error);

/* The sum of a record's probe counts. */
uint64_t ew_record_weight(const struct ew_record *record);

#endif
