/* Notes: what a binary's counters mean.
 *
 * One module's notes are its function descriptions, its sampled sites and its recipes. Its counters
 * are the recipes' in order, then the sites' groups, each part padded to a whole group. A notes
 * file lists a binary's modules. */
#ifndef EW_PROFDATA_NOTES_H
#define EW_PROFDATA_NOTES_H

#include "base/error.h"
#include "profdata/profile.h"
#include "profdata/recipe.h"

/* A module's notes while they are being written. */
struct ew_notes_draft {
    struct ew_writer descriptions, sites, recipes;
    uint32_t function_count, site_count, counter_count;
};

struct ew_notes_draft ew_notes_begin(struct ew_arena *arena);
void ew_notes_add_function(struct ew_notes_draft *draft, struct ew_bytes description);
void ew_notes_add_recipe(struct ew_notes_draft *draft, const struct ew_recipe *recipe);
/* After the last recipe. Returns the first counter of the group for a site. */
uint32_t ew_notes_add_group(struct ew_notes_draft *draft, uint32_t site);
/* The frame that goes in the object. */
struct ew_bytes ew_notes_finish(struct ew_notes_draft *draft, uint64_t *checksum);

/* A module's notes, bound to the counts of a profile. */
struct ew_module_notes {
    EW_VECTOR(struct ew_recipe) recipes;
    EW_VECTOR(ew_histogram *) sites;
    uint64_t **probes;
    size_t counter_count, most_values;
};

struct ew_notes {
    uint64_t binary_id;
    size_t counter_count;
    EW_VECTOR(const struct ew_module_notes *) modules;
};

/* What has been decoded for one profile, so that runs of one binary share their notes, and binaries
 * their common objects'. A zeroed one is empty. */
struct ew_notes_cache {
    EW_VECTOR(struct ew_notes) binaries;
    EW_VECTOR(const struct ew_module_notes *) modules;
    struct ew_map by_binary_id, by_checksum;
    EW_VECTOR(uint64_t) counters; /* room to unpack a dump in */
};

/* Gives `profile` a record for each function in some module frames, and appends the records'
 * indexes to `records` unless that is NULL. */
int ew_notes_list_functions(struct ew_profile *profile, struct ew_bytes frames, ew_ids *records,
                            const char *path, struct ew_error *error);

/* Reads a notes file, and gives `profile` a record for each function. The notes live in its arena.
 */
int ew_notes_read(struct ew_profile *profile, struct ew_notes_cache *cache, struct ew_bytes file,
                  struct ew_notes *notes, const char *path, struct ew_error *error);

/* Adds to the profile what a binary's counters say. A program may be writing to them. */
void ew_notes_apply(struct ew_profile *profile, const struct ew_notes *notes,
                    const volatile uint64_t *counters, uint64_t weight);

#endif
