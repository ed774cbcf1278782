/* Turns readings of a binary's counters into a profile's counts.
 *
 * Each reading is solved by itself, since a count that comes out negative stops at 0. The results
 * are summed in the notes, and reach the probes only once, however many runs there were. */
#ifndef EW_PROFDATA_FORMAT_COUNTER_EVALUATION_H
#define EW_PROFDATA_FORMAT_COUNTER_EVALUATION_H

#include "profdata/abi/dump.h"
#include "profdata/format/notes.h"

/* A program may be writing to the counters. `floor` is taken off them, and may be NULL. */
void ew_evaluate_slab(struct ew_profile *profile, const struct ew_notes *notes,
                      const volatile uint64_t *counters, const volatile uint64_t *floor,
                      uint64_t weight);

/* A dump's counters, ending with one whose index is past all; NULL if they are malformed. */
struct ew_dumped_counter *ew_list_dumped(struct ew_arena *arena, const struct ew_dump *dump);

/* Takes such a list. Cost: that of the functions that ran. */
void ew_evaluate_dump(struct ew_profile *profile, const struct ew_notes *notes,
                      const struct ew_dumped_counter *counters, uint64_t weight);

/* Credits the probes with all that was read. Call it once, before the profile is used. */
void ew_credit_probes(const struct ew_notes_cache *cache);

#endif
