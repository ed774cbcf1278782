/* Notes: what a binary's counters mean.
 *
 * One module's notes are its function descriptions, the contexts that they were inlined in, its
 * groups of samples and its counter expressions. Its counters are those of the expressions, in
 * order and padded to a whole group, and then those of the groups. A notes file lists a binary's
 * modules. */
#ifndef EW_PROFDATA_FORMAT_NOTES_H
#define EW_PROFDATA_FORMAT_NOTES_H

#include "profdata/format/frame.h"
#include "profdata/model/counter_expressions.h"
#include "profdata/model/profile.h"

/* The histogram that receives a group's samples, and the offset added to their values. */
struct ew_bound_group {
    ew_histogram *histogram;
    uint64_t base;
};

/* A module's notes, bound to the counts of a profile. */
struct ew_module_notes {
    EW_VECTOR(struct ew_expressions) expression_lists;
    EW_VECTOR(struct ew_bound_group) groups;
    ew_ids records; /* of its functions, until the profile is sorted; their probes come first */
    uint64_t **probes;
    /* The values of all counter expressions, summed over the readings not yet credited. */
    uint64_t *sums;
    size_t counter_count, most_values;
};

/* The dumps of one binary that wait to be evaluated together. */
struct ew_dump_queue {
    struct ew_profile *profile;
    size_t seen, count;
    uint64_t weight;
    struct ew_writer lists[EW_LANES];
};

struct ew_notes {
    uint64_t binary_id;
    size_t counter_count;
    EW_VECTOR(const struct ew_module_notes *) modules;
    struct ew_dump_queue *queue;
};

/* What has been decoded for one profile, so that runs of one binary share their notes, and binaries
 * their common objects'. A zeroed one is empty. */
struct ew_notes_cache {
    EW_VECTOR(struct ew_notes) binaries;
    EW_VECTOR(const struct ew_module_notes *) modules;
    struct ew_map by_binary_id, by_checksum;
};

/* Gives `profile` a record for each function in some module frames, and appends the records'
 * indexes to `records` unless that is NULL. */
int ew_notes_list_functions(struct ew_profile *profile, struct ew_bytes frames, ew_ids *records,
                            const char *path, struct ew_error *error);

/* Decodes one module frame and binds its probes to the counts in `profile`; NULL on failure. */
const struct ew_module_notes *ew_notes_bind(struct ew_profile *profile,
                                            struct ew_notes_cache *cache,
                                            const struct ew_frame *frame, const char *path,
                                            struct ew_error *error);

/* Reads a notes file, and gives `profile` a record for each function. The notes live in the
 * profile's arena. */
int ew_notes_read(struct ew_profile *profile, struct ew_notes_cache *cache, struct ew_bytes file,
                  struct ew_notes *notes, const char *path, struct ew_error *error);

#endif
