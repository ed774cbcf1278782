/* A module's notes (profdata/notes.h) while the compiler writes them. */
#ifndef EW_PROFDATA_DRAFT_H
#define EW_PROFDATA_DRAFT_H

#include "profdata/recipe.h"
#include "profdata/record.h"

struct ew_notes_draft {
    struct ew_writer descriptions, contexts, groups, recipes;
    uint32_t function_count, context_count, group_count, counter_count;
};

struct ew_notes_draft ew_notes_begin(struct ew_arena *arena);
void ew_notes_add_function(struct ew_notes_draft *draft, struct ew_bytes description);

/* After the last function. The context's probes are numbered after all those so far. */
void ew_notes_add_context(struct ew_notes_draft *draft, uint32_t function,
                          const struct ew_chain *chain);
void ew_notes_add_recipe(struct ew_notes_draft *draft, const struct ew_recipe *recipe);

/* After the last recipe. Each returns the first counter of a new group: for a site's values, or
 * for the outcomes of the branch above a probe. */
uint32_t ew_notes_add_site(struct ew_notes_draft *draft, uint32_t site);
uint32_t ew_notes_add_watch(struct ew_notes_draft *draft, uint32_t probe);

/* The frame that goes in the object. */
struct ew_bytes ew_notes_finish(struct ew_notes_draft *draft, uint64_t *checksum);

#endif
