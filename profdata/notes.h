/* Notes: what a binary's counters mean.
 *
 * One module's notes are its function descriptions, then its recipes, whose
 * counters follow each other in that order. A notes file lists a binary's modules. */
#ifndef EW_PROFDATA_NOTES_H
#define EW_PROFDATA_NOTES_H

#include "base/error.h"
#include "profdata/profile.h"
#include "profdata/recipe.h"

/* A module's notes while they are being written. */
struct ew_notes_draft {
    struct ew_writer descriptions, recipes;
    uint32_t function_count, counter_count;
};

struct ew_notes_draft ew_notes_begin(struct ew_arena *arena);
void ew_notes_add_function(struct ew_notes_draft *draft, struct ew_bytes description);
void ew_notes_add_recipe(struct ew_notes_draft *draft, const struct ew_recipe *recipe);
/* The frame that goes in the object. */
struct ew_bytes ew_notes_finish(const struct ew_notes_draft *draft, uint64_t *checksum);

/* A recipe, bound to the counts of a profile. */
struct ew_bound_recipe {
    struct ew_recipe recipe;
    size_t first_counter;
    uint64_t **probes; /* by the probe numbers of its module */
};

struct ew_notes {
    uint64_t binary_id;
    size_t counter_count, most_values;
    EW_VECTOR(struct ew_bound_recipe) recipes;
};

/* Reads module frames to the end of `in`, and gives `profile` a record for each function.
 * The notes live in the profile's arena. */
int ew_notes_read_modules(struct ew_profile *profile, struct ew_reader *in, struct ew_notes *notes,
                          const char *path, struct ew_error *error);

/* The same for a whole notes file. */
int ew_notes_read(struct ew_profile *profile, struct ew_bytes file, struct ew_notes *notes,
                  const char *path, struct ew_error *error);

/* Adds to the profile what a binary's counters say. A program may be writing to them. */
void ew_notes_apply(const struct ew_notes *notes, const volatile uint64_t *counters);

#endif
