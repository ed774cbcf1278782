/* Turns readings of a binary's counters into a profile's counts.
 *
 * Each slab or dump is evaluated separately, because negative results are clamped to 0. The results
 * are summed in `ew_module_notes.sums` and credited to the probes once at the end, however many
 * runs there were. */
#ifndef EW_PROFDATA_FORMAT_COUNTER_EVALUATION_H
#define EW_PROFDATA_FORMAT_COUNTER_EVALUATION_H

#include "profdata/abi/dump.h"
#include "profdata/format/notes.h"

/* Evaluates a slab that a program may still be writing. `floor`, unless it is NULL, is subtracted
 * from the counters. */
void ew_evaluate_slab(struct ew_profile *profile, const struct ew_notes *notes,
                      const volatile uint64_t *counters, const volatile uint64_t *floor,
                      uint64_t weight);

/* Decodes a dump's counters into a list ended by the index UINT64_MAX; NULL if malformed. */
struct ew_dumped_counter *ew_list_dumped(struct ew_arena *arena, const struct ew_dump *dump);

/* `counters` comes from ew_list_dumped. Only the functions that ran are evaluated. */
void ew_evaluate_dump(struct ew_profile *profile, const struct ew_notes *notes,
                      const struct ew_dumped_counter *counters, uint64_t weight);

/* Like ew_evaluate_dump, but once a binary has had many dumps they wait for each other, or for
 * ew_credit_probes. So `notes` must be among the `binaries` of the cache that it is given. */
void ew_queue_dump(struct ew_profile *profile, const struct ew_notes *notes,
                   const struct ew_dumped_counter *counters, uint64_t weight);

/* Adds the summed results to the probes' counts. Call it once, before the profile is used. */
void ew_credit_probes(const struct ew_notes_cache *cache);

#endif
