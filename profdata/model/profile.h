/* A profile in memory: for each distinct function description, its probes' counts.
 *
 * Counts only add, saturating, so a profile does not depend on the order or the
 * grouping in which its parts were read. A zeroed profile is empty. */
#ifndef EW_PROFDATA_MODEL_PROFILE_H
#define EW_PROFDATA_MODEL_PROFILE_H

#include "base/map.h"
#include "profdata/model/record.h"

typedef EW_VECTOR(struct ew_record) ew_records;

/* Keeps apart equal descriptions that were compiled in different directories, which objects do not
 * record. Readers say what they are reading, and `find` gives the directory or NULL. */
struct ew_origins {
    const char *(*find)(const struct ew_origins *origins, struct ew_bytes description);
    uint64_t module;            /* the checksum of its notes; 0 in a merged profile */
    const char *link_directory; /* or NULL */
};

struct ew_profile {
    struct ew_origins *origins; /* or NULL */
    struct ew_arena arena;
    ew_records records;
    struct ew_map by_description;
    EW_VECTOR(struct ew_listed_context) contexts;
    uint32_t last_context;
    struct ew_map by_context;
    struct ew_map modules; /* the checksums of the module notes already loaded */
    uint64_t runs;
    unsigned losses; /* a set of ew_loss */
    bool has_tests;  /* some input has records of named tests, which are read apart */
    /* Where raw profiles say that their programs were linked; helps to find sources. */
    ew_strings link_directories;
};

/* Returns the record for `description`, which is copied if it is new; NULL if it is malformed. The
 * pointer is valid until the next call. */
struct ew_record *ew_profile_intern(struct ew_profile *profile, struct ew_bytes description);

/* The counts of a record in one context, which start at 0. */
uint64_t *ew_profile_context(struct ew_profile *profile, const struct ew_record *record,
                             const struct ew_inline_stack *stack);

/* Bounds the memory that a malformed file can claim. A context takes a few bytes in a file but one
 * count for each probe in memory, so a reader gets a budget of counts from its input size and fails
 * when that is spent. */
size_t ew_context_room(size_t size_bytes);
bool ew_take_context_room(size_t *room, uint32_t probe_count);

/* The one canonical order of records: by name, and then by description. */
int ew_compare_records(const void *left, const void *right);

/* Both put records in their canonical order. They sort each one's contexts too, and drop those that
 * never ran, so no context may be added afterwards. */
void ew_records_sort(ew_records records);
void ew_profile_sort(struct ew_profile *profile);

static inline void ew_profile_add_runs(struct ew_profile *profile, uint64_t runs, uint64_t weight)
{
    profile->runs = ew_add_saturating(profile->runs, ew_multiply_saturating(runs, weight));
}

void ew_profile_add_records(struct ew_profile *into, ew_records records);
void ew_profile_absorb(struct ew_profile *into, const struct ew_profile *from);

/* Subtracts the counts of `earlier`, clamping at 0. Value samples are left alone, since only their
 * proportions matter. */
void ew_profile_subtract(struct ew_profile *profile, const struct ew_profile *earlier);

void ew_profile_free(struct ew_profile *profile);

#endif
