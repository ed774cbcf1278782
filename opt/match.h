/* Finds a function's counts in a profile.
 *
 * A record matches by name and graph hash, so lines and comments are free to change. Among
 * static functions of one name, those whose file shares most of its path with ours are meant.
 * The counts of all matching records are added: they are builds of the same code. */
#ifndef EW_OPT_MATCH_H
#define EW_OPT_MATCH_H

#include "profdata/profile.h"

enum ew_match_result {
    EW_MATCHED,
    EW_UNKNOWN, /* the profile has never heard of it */
    EW_CHANGED, /* it ran in training, but its graph was another */
};

struct ew_match {
    enum ew_match_result result;
    uint64_t *block, *edge; /* counts, if matched */
    ew_histogram *samples;  /* by site */
    uint32_t site_count;
};

/* `profile` is sorted. */
struct ew_match ew_match_function(struct ew_arena *arena, const struct ew_profile *profile,
                                  const char *name, const char *unit, const struct ew_cfg *cfg);

#endif
